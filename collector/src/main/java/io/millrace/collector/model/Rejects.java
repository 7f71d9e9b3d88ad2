package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One model's, or one table's rules', rows in {@code millrace.rejects} or {@code millrace.warnings}. */
final class Rejects {
    /** SQL for the name of the model or rules that an entry belongs to. */
    static final String OWNER =
            "CASE WHEN model = '' THEN 'rules of ' || table_schema || '.' || table_name ELSE model END";

    private final Table list;
    private final Relation relation;
    private final Dialect dialect;
    private final String model;

    /** With no {@code model}, the entries are those of the table's rules. */
    Rejects(Table list, Relation relation, @Nullable String model) {
        this.list = list;
        this.relation = relation;
        dialect = relation.key().dialect();
        this.model = dialect.text(model == null ? "" : model);
    }

    static Rejects of(Subject subject, Selection selection) {
        return new Rejects(
                Bookkeeping.REJECTS, selection.from(), subject.config().name());
    }

    /** Removes every entry of a model, or of the rules that are kept under this name. */
    static void forget(Work work, String model) {
        for (Table list : List.of(Bookkeeping.REJECTS, Bookkeeping.WARNINGS)) {
            work.session().update("DELETE FROM " + work.name(list) + " WHERE " + OWNER + " = ?", model);
        }
    }

    /** Removes the entries of the rows whose keys a table holds under hidden names. */
    void clear(Work work, String keys) {
        String own = "t.table_schema = %s AND t.table_name = %s AND t.model = %s"
                .formatted(
                        dialect.text(relation.table().schema()),
                        dialect.text(relation.table().name()),
                        model);
        if (work.count("SELECT 1 FROM " + work.name(list) + " t WHERE " + own + " LIMIT 1") > 0) {
            work.run(dialect.delete(
                    list,
                    "(SELECT " + rowKey() + " AS row_key FROM " + keys + " r)",
                    own + " AND t.row_key = s.row_key"));
        }
    }

    /** Adds an entry for each row of a query that gives hidden keys and {@code _m_reason}. */
    void add(Work work, String rule, String failures) {
        work.run("INSERT INTO %s SELECT %s, %s, %s, %s, %s, min(r._m_reason), %s FROM (%s) r GROUP BY %s"
                .formatted(
                        work.name(list),
                        dialect.text(relation.table().schema()),
                        dialect.text(relation.table().name()),
                        rowKey(),
                        model,
                        dialect.text(rule),
                        dialect.timestamp(Instant.now()),
                        failures,
                        relation.key().hidden().list("r")));
    }

    /** As in {@code id=7, code=a\,b}. Commas are escaped, so that no two keys read alike. */
    private String rowKey() {
        List<String> names = relation.key().names();
        List<String> values = relation.key().hidden().each("r");
        return IntStream.range(0, names.size())
                .mapToObj(i -> "%s || replace(replace(CAST(%s AS %s), '\\', '\\\\'), ',', '\\,')"
                        .formatted(
                                dialect.text((i == 0 ? "" : ", ") + names.get(i) + "="),
                                values.get(i),
                                dialect.type(ColumnType.of(Kind.TEXT))))
                .collect(joining(" || "));
    }
}
