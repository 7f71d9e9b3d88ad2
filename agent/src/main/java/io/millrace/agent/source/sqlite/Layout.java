package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.sqlite.SqliteTable.Field;
import io.millrace.agent.source.sqlite.SqliteTable.Term;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** How a table is captured: by its primary key, or as a bag if it has none or holds keys that cells cannot tell apart. */
record Layout(SqliteTable table, boolean bag) {
    List<Term> key() {
        return bag ? List.of() : table.primaryKey();
    }

    /** The order of ranges. */
    List<Term> order() {
        return bag ? table.locator() : table.primaryKey();
    }

    /** What is read of each row: its columns, then the rowid if ranges go by that. */
    List<String> fields() {
        List<String> names =
                new ArrayList<>(table.columns().stream().map(Field::name).toList());
        if (bag && table.rowid() != null) {
            names.add(table.rowid().name());
        }
        return names;
    }

    /** Picks the values of {@link #order} from those of {@link #fields}. */
    Value[] position(Value[] fields) {
        return order().stream().map(term -> fields[term.place()]).toArray(Value[]::new);
    }

    /** Column ids are places, which hold for a lineage: SQLite adds columns last, and drops none that a trigger names. */
    TableShape shape(long lineage) {
        List<Field> fields = table.columns();
        List<Column> columns = IntStream.range(0, fields.size())
                .mapToObj(place -> new Column(
                        place + 1,
                        fields.get(place).name(),
                        fields.get(place).type().columnType()))
                .toList();
        List<Integer> key = key().stream().map(Term::place).toList();
        return new TableShape(Schema.tableName(table.name()), lineage, columns, key, false);
    }
}
