package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.sqlite.SqliteTable.Expression;
import io.millrace.agent.source.sqlite.SqliteTable.Field;
import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.agent.source.sqlite.SqliteTable.Unique;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one snapshot of a file declares. */
final class Schema {
    /** A row of {@code sqlite_master}, where a later object has a higher place. */
    record Entry(long place, String type, String name, String table, String sql) {}

    private record IndexColumn(int place, String collation) {}

    /** SQLite knows the shadow tables only of a module that it has. Those of any other go by their names. */
    private static final String TABLES = """
            WITH listed AS MATERIALIZED (SELECT * FROM pragma_table_list WHERE schema = 'main')
            SELECT name, wr FROM listed
            WHERE type = 'table' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND NOT EXISTS (
              SELECT 1 FROM listed AS owner
              WHERE owner.type = 'virtual' AND owner.ncol = 0 AND instr(listed.name, owner.name || '_') = 1)
            ORDER BY name""";

    private static final String CASCADES_TO_ITSELF = """
            WITH RECURSIVE ancestor(name) AS (
              SELECT "table" FROM pragma_foreign_key_list(?1) WHERE on_delete = 'CASCADE'
              UNION
              SELECT "table" FROM ancestor, pragma_foreign_key_list(ancestor.name) WHERE on_delete = 'CASCADE')
            SELECT 1 FROM ancestor WHERE name = ?1 COLLATE NOCASE""";

    private final Connection connection;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<String, Boolean> withoutRowid = new LinkedHashMap<>();

    Schema(Connection connection) {
        this.connection = connection;
        Sql.query(
                        connection,
                        "SELECT rowid, type, name, tbl_name, coalesce(sql, '') FROM sqlite_master ORDER BY rowid",
                        row -> new Entry(
                                row.getLong(1), row.getString(2), row.getString(3), row.getString(4), row.getString(5)))
                .forEach(entry -> entries.put(entry.type() + " " + entry.name(), entry));
        Sql.query(connection, TABLES, row -> Map.entry(row.getString(1), row.getBoolean(2))).stream()
                .filter(table -> !ObjectNames.isOfAnyAgent(table.getKey()))
                .forEach(table -> withoutRowid.put(table.getKey(), table.getValue()));
    }

    static TableName tableName(String name) {
        return new TableName("main", name, true);
    }

    /** Changes with every statement of DDL, and with VACUUM. */
    static long version(Connection connection) {
        return Sql.query(connection, "PRAGMA schema_version", row -> row.getLong(1))
                .get(0);
    }

    List<TableName> tables() {
        return withoutRowid.keySet().stream().map(Schema::tableName).toList();
    }

    Stream<Entry> entries() {
        return entries.values().stream();
    }

    Optional<Entry> entry(String type, String name) {
        return Optional.ofNullable(entries.get(type + " " + name));
    }

    Optional<SqliteTable> table(TableName table) {
        return Optional.ofNullable(withoutRowid.get(table.name())).map(without -> read(table.name(), without));
    }

    private SqliteTable read(String name, boolean without) {
        List<Field> columns = Sql.query(
                connection,
                "SELECT name, type, CASE WHEN \"notnull\" THEN dflt_value END, hidden FROM pragma_table_xinfo(?)",
                row -> new Field(
                        row.getString(1),
                        DeclaredType.of(row.getString(2)),
                        row.getString(3) == null ? null : IndexText.defaultValue(row.getString(3)),
                        row.getInt(4) != 0),
                name);
        List<Unique> uniques = Sql.query(
                connection,
                "SELECT name, origin = 'pk' FROM pragma_index_list(?) WHERE \"unique\" ORDER BY name",
                row -> unique(row.getString(1), row.getBoolean(2), columns),
                name);
        boolean cascades =
                !Sql.query(connection, CASCADES_TO_ITSELF, row -> true, name).isEmpty();
        Optional<List<Term>> indexedKey = uniques.stream()
                .filter(Unique::primary)
                .map(unique -> unique.terms().stream().distinct().toList())
                .findFirst();
        if (indexedKey.isPresent()) {
            return new SqliteTable(
                    name, columns, indexedKey.get(), without ? null : hiddenRowid(columns), uniques, cascades);
        }
        // A primary key that has no index is the rowid.
        List<Term> key = Sql.query(
                connection,
                "SELECT name, cid FROM pragma_table_xinfo(?) WHERE pk",
                row -> new Term(row.getString(1), row.getInt(2), SqliteTable.BINARY),
                name);
        return new SqliteTable(
                name, columns, key, key.isEmpty() ? hiddenRowid(columns) : key.get(0), uniques, cascades);
    }

    private Unique unique(String index, boolean primary, List<Field> columns) {
        List<IndexColumn> parts = Sql.query(
                connection,
                "SELECT cid, coll FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno",
                row -> new IndexColumn(row.getInt(1), row.getString(2)),
                index);
        Optional<IndexText> text = entry("index", index)
                .filter(entry -> !entry.sql().isEmpty())
                .map(entry -> new IndexText(entry.sql(), columns));
        List<Term> terms = new ArrayList<>();
        List<Expression> expressions = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            IndexColumn part = parts.get(i);
            if (part.place() >= 0) {
                terms.add(new Term(columns.get(part.place()).name(), part.place(), part.collation()));
            } else {
                IndexText parsed = text.orElseThrow();
                expressions.add(new Expression(parsed.term(i), part.collation(), parsed.columnsOf(i)));
            }
        }
        return new Unique(terms, expressions, text.map(IndexText::filter).orElse(null), primary);
    }

    private static @Nullable Term hiddenRowid(List<Field> columns) {
        return Stream.of("rowid", "_rowid_", "oid")
                .filter(name ->
                        columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .map(name -> new Term(name, columns.size(), SqliteTable.BINARY))
                .findFirst()
                .orElse(null);
    }
}
