package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A dimension's key into another, which names the version that was current when its own began.
 *
 * @param by the stored columns that hold the other's member
 */
record Outrigger(Lookup lookup, Columns by) {
    /** Adds the columns that hold the member. They are attributes like any other, so a change in one makes a version. */
    static Outrigger of(Lookup lookup, Selection selection, Outputs stored, Outputs computed) {
        List<String> names = new ArrayList<>();
        for (String by : lookup.config().by()) {
            String name = selection
                    .plain(by)
                    .map(column -> Outputs.freeName(column, stored, computed))
                    .orElse("_" + lookup.name() + "_by_" + (names.size() + 1));
            boolean isOwnKey = selection.from().key().names().contains(name)
                    && selection.sql(by).equals(selection.from().column(name));
            if (!isOwnKey) {
                computed.add(name, selection.sql(by));
            }
            names.add(name);
        }
        return new Outrigger(lookup, new Columns(selection.hiddenKey().dialect(), names));
    }

    /** Looks up the key again for the versions that {@code versions} selects, where the table is called {@code t}. */
    void refresh(Run run, Subject subject, List<String> versions) {
        Dialect dialect = subject.dialect();
        String name = dialect.quote(lookup.name());
        String surrogate = dialect.quote(subject.surrogate());
        List<String> conditions = new ArrayList<>(versions);
        run.moves(lookup.target())
                .ifPresent(moves -> conditions.add(
                        "JOIN " + moves.sql() + " s ON t." + name + " = s._m_key AND t.valid_from >= s._m_at"));
        if (conditions.isEmpty()) {
            return;
        }
        List<String> types = List.copyOf(lookup.target().member().values());
        List<String> typed = IntStream.range(0, types.size())
                .mapToObj(i -> "CAST(%s AS %s)".formatted(by.each("t").get(i), types.get(i)))
                .toList();
        String select = "SELECT t.%s AS _m_key, t.valid_from, %s FROM %s t "
                .formatted(surrogate, by.hidden().named(typed), subject.sql());
        String real = " WHERE NOT t.is_inferred AND t." + surrogate + " <> 0";
        String rows = run.keep(conditions.stream()
                        .map(condition -> select + condition + real)
                        .collect(joining(" UNION ")))
                .sql();
        String key = lookup.resolve(run, rows, by.hidden().each("r"), "r.valid_from");
        String found = run.keep("SELECT r._m_key, %s AS _m_found FROM %s r".formatted(key, rows))
                .sql();
        run.counts(subject).updated += run.work()
                .run(dialect.update(
                        subject.table(),
                        Map.of(lookup.name(), "s._m_found"),
                        found,
                        "t.%s = s._m_key AND (t.%2$s IS NULL OR t.%2$s <> s._m_found)".formatted(surrogate, name)));
        run.changed(subject, "SELECT _m_key AS _m_k1 FROM " + found);
    }
}
