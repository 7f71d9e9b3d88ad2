package io.millrace.proto.shape;

/**
 * A source column.
 *
 * @param id stays the same through a rename, and is not reused within the table's lineage
 */
public record Column(int id, String name, ColumnType type) {}
