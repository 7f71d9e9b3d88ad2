package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.mirror.Added;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.MirrorColumn;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.StoredColumn;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A mirror as a model's expressions see it: under its table's name, with only its live columns. Every name that a plan
 * puts beside it begins {@code _m_}, so that none can be taken for the user's.
 */
record Input(Dialect dialect, Mirror mirror) {
    String alias() {
        return dialect.quote(mirror.table().name());
    }

    Columns key() {
        return Columns.of(dialect, mirror.key());
    }

    /** The current rows, for a FROM clause. */
    String rows() {
        List<StoredColumn> columns = Added.after(mirror.stored(), mirror.added());
        return "(SELECT %s FROM %s) %s"
                .formatted(Columns.of(dialect, columns).list(), dialect.name(mirror.table()), alias());
    }

    /** Every version, valid from {@code _m_from} until {@code _m_to}, for a FROM clause. */
    String versions() {
        String columns = mirror.columns().stream()
                .map(column -> dialect.quote(column.historyName()) + " AS " + dialect.quote(column.name()))
                .collect(joining(", "));
        return "(SELECT %s, valid_from AS _m_from, valid_to AS _m_to FROM %s) %s"
                .formatted(columns, dialect.name(mirror.historyTable()), alias());
    }

    /** The column that an expression is just the name of, however odd that name is. */
    Optional<String> plainColumn(String expression) {
        String name = expression.strip().toLowerCase(Locale.ROOT);
        return mirror.columns().stream()
                .map(MirrorColumn::name)
                .filter(column ->
                        name.equals(column) || name.equals(mirror.table().name() + "." + column))
                .findFirst();
    }

    /** A user's expression, as SQL that can stand anywhere. */
    String sql(String expression) {
        return plainColumn(expression)
                .map(column -> alias() + "." + dialect.quote(column))
                .orElse("(" + expression + "\n)");
    }
}
