package io.millrace.agent.source.sqlite;

import io.millrace.proto.jdbc.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is declared.
 *
 * @param primaryKey empty if there is none
 * @param rowid null in a table WITHOUT ROWID, or if columns have taken all of its names. Unless it is the primary key,
 *     its place is after the last column
 * @param uniques the unique indexes, that of the primary key too
 * @param cascadesToItself whether deleting one of its rows can delete another
 */
record SqliteTable(
        String name,
        List<Field> columns,
        List<Term> primaryKey,
        @Nullable Term rowid,
        List<Unique> uniques,
        boolean cascadesToItself) {
    static final String BINARY = "BINARY";

    /**
     * A column.
     *
     * @param fallback the SQL for what REPLACE stores in place of NULL, if the column is NOT NULL and has a default
     */
    record Field(String name, DeclaredType type, @Nullable String fallback, boolean generated) {}

    /** A column, or the rowid, as an index compares it. */
    record Term(String name, int place, String collation) {
        boolean isBinary() {
            return collation.equalsIgnoreCase(BINARY);
        }

        String collate() {
            return " COLLATE " + Sql.quote(collation);
        }
    }

    /** An expression in an index, and the columns that it may name. */
    record Expression(String sql, String collation, List<Field> columns) {}

    /**
     * A unique index.
     *
     * @param filter the condition of a partial index
     */
    record Unique(
            List<Term> terms,
            List<Expression> expressions,
            @Nullable String filter,
            boolean primary) {}

    boolean isKeyedByRowid() {
        return rowid != null && primaryKey.equals(List.of(rowid));
    }

    /** What finds one row, whatever the key holds. */
    List<Term> locator() {
        return rowid == null ? primaryKey : List.of(rowid);
    }

    SqliteTable firstColumns(int count) {
        return new SqliteTable(name, columns.subList(0, count), primaryKey, rowid, uniques, cascadesToItself);
    }
}
