package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;

import io.millrace.collector.mirror.Added;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mirror or a model, as expressions see it.
 *
 * @param name what expressions call it
 * @param rows a query for its current rows, less those that are quarantined or flagged as deleted
 * @param versions for a mirror with a key: a query for every version, valid from {@code _m_from} until {@code _m_to}
 */
record Relation(
        Table table,
        String name,
        List<String> columns,
        Columns key,
        String rows,
        @Nullable String versions,
        @Nullable Mirror mirror) {
    /** A mirror. Rows and versions listed in {@code held} are left out. */
    static Relation of(Dialect dialect, Mirror mirror, @Nullable Table held) {
        Columns data = Columns.of(dialect, mirror.stored());
        Columns key = Columns.of(dialect, mirror.key());
        Columns exposed = Columns.of(dialect, Added.after(mirror.stored(), mirror.added()));
        String end = dialect.timestamp(Added.END);
        // A plan is made before the mirror has what the models will ask of it.
        String rows = "SELECT %s%s FROM %s r"
                .formatted(
                        exposed.list(),
                        mirror.hasInsertTime() ? "" : ", _changed_at AS _inserted_at",
                        mirror.liveRows(dialect));
        String versions = mirror.isRecording()
                ? "SELECT %s, valid_from AS _m_from, valid_to AS _m_to FROM %s"
                        .formatted(
                                data.named(mirror.columns().stream()
                                        .map(column -> dialect.quote(column.historyName()))
                                        .toList()),
                                dialect.name(mirror.historyTable()))
                : "SELECT %s, %s AS _m_from, %s AS _m_to FROM %s r"
                        .formatted(data.list(), dialect.timestamp(Added.BEGINNING), end, mirror.liveRows(dialect));
        if (held != null) {
            String unlessHeld = " WHERE NOT EXISTS (SELECT 1 FROM %s h WHERE %s AND h._m_at = "
                    .formatted(dialect.name(held), Columns.equal(key.hidden().each("h"), key.each("r")));
            rows += unlessHeld + end + ")";
            versions = "SELECT * FROM (" + versions + ") r" + unlessHeld + "r._m_from)";
        }
        return new Relation(
                mirror.table(),
                mirror.table().name(),
                exposed.names(),
                key,
                rows,
                mirror.isBag() ? null : versions,
                mirror);
    }

    Relation named(String other) {
        return new Relation(table, other, columns, key, rows, versions, mirror);
    }

    String alias() {
        return key.dialect().quote(name);
    }

    String column(String column) {
        return alias() + "." + key.dialect().quote(column);
    }

    /** For a FROM clause. */
    String sql(boolean versioned) {
        return "(" + (versioned ? requireNonNull(versions) : rows) + ") " + alias();
    }

    /** The condition that a version is the one valid at a time. */
    String validAt(String time) {
        return "%1$s._m_from <= %2$s AND %1$s._m_to > %2$s".formatted(alias(), time);
    }

    /** The condition that a row has the key that {@code other} holds under hidden names. */
    String hasKeyOf(String other) {
        return key.matchHidden(alias(), other);
    }
}
