package io.millrace.collector.model;

import static java.util.stream.Collectors.joining;

import io.millrace.collector.warehouse.Columns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a model's {@code from} that a run's changes touch, in that table or in a joined one. */
final class Affected {
    private Affected() {}

    /** Queries for the keys of current rows, under hidden names. {@code at} is the time for joins that are as of one. */
    static List<String> rows(Run run, Subject subject, Selection selection, @Nullable String at) {
        Relation from = selection.from();
        List<String> queries = new ArrayList<>();
        run.changes(from)
                .ifPresent(changes ->
                        queries.add("SELECT " + selection.hiddenKey().list() + " FROM (" + changes + ") changed"));
        for (int place = 0; place < selection.links().size(); place++) {
            Selection.Link link = selection.links().get(place);
            if (mayFail(run, subject, selection.links().subList(0, place + 1))) {
                run.changes(link.relation())
                        .ifPresent(
                                changes -> queries.add("SELECT " + from.key().asHidden() + " FROM " + from.sql(false)));
                continue;
            }
            String before = from.sql(false) + selection.joins(place, at);
            String late = link.asOf() && at != null ? " AND " + at + " >= _m_c._m_at" : "";
            run.changes(link.relation())
                    .ifPresent(changes -> queries.add("SELECT %s FROM %s JOIN %s _m_c ON %s%s"
                            .formatted(
                                    selection.hiddenKey().named(from.key().each(from.alias())),
                                    before,
                                    earliest(link, changes),
                                    isChanged(link),
                                    late)));
        }
        return queries;
    }

    /** A query for each key whose versions may have changed, with the earliest time {@code _m_at} at which they did. */
    static Optional<String> versions(Run run, Subject subject, Selection selection) {
        Relation from = selection.from();
        List<String> queries = new ArrayList<>();
        run.changes(from).ifPresent(queries::add);
        for (int place = 0; place < selection.links().size(); place++) {
            Selection.Link link = selection.links().get(place);
            List<Selection.Link> earlier = selection.links().subList(0, place);
            run.changes(link.relation())
                    .ifPresent(changes -> queries.add(
                            joining(selection, earlier, link, changes, mayFail(run, subject, List.of(link)))));
        }
        return queries.isEmpty()
                ? Optional.empty()
                : Optional.of("SELECT %1$s, min(_m_at) AS _m_at FROM (%2$s) changed GROUP BY %1$s"
                        .formatted(selection.hiddenKey().list(), String.join(" UNION ALL ", queries)));
    }

    /** Keys with a version that joined a changed row at or after its change. */
    private static String joining(
            Selection selection, List<Selection.Link> earlier, Selection.Link link, String changes, boolean mayFail) {
        Relation from = selection.from();
        String select = "SELECT " + selection.hiddenKey().named(from.key().each(from.alias())) + ", _m_c._m_at FROM "
                + from.sql(true);
        boolean traceable =
                Stream.concat(earlier.stream(), Stream.of(link)).skip(1).allMatch(Selection.Link::isPlain);
        if (!traceable || mayFail) {
            // An expression may give a key just because an earlier join found no row, and that leaves no trail.
            return select + " JOIN (SELECT min(_m_at) AS _m_at FROM (" + changes + ") changed) _m_c ON " + from.alias()
                    + "._m_to > _m_c._m_at";
        }
        StringBuilder query = new StringBuilder(select);
        List<String> lasting = new ArrayList<>(List.of(from.alias() + "._m_to > _m_c._m_at"));
        for (Selection.Link step : path(earlier, link)) {
            query.append(" JOIN ")
                    .append(step.relation().sql(true))
                    .append(" ON ")
                    .append(step.on());
            lasting.add(step.relation().alias() + "._m_to > _m_c._m_at");
        }
        return query + " JOIN " + earliest(link, changes) + " _m_c ON " + isChanged(link) + " AND "
                + String.join(" AND ", lasting);
    }

    /** Whether looking for the rows that join a changed one would run an expression on rows that it is known to fail on. */
    private static boolean mayFail(Run run, Subject subject, List<Selection.Link> links) {
        return run.isScreened(subject, Screening.Depth.ROWS) && !links.stream().allMatch(Selection.Link::isPlain);
    }

    /** The earlier joins that a link's key comes through. */
    private static List<Selection.Link> path(List<Selection.Link> earlier, Selection.Link link) {
        Deque<Selection.Link> path = new ArrayDeque<>();
        Set<Relation> needed =
                link.plain().stream().map(Selection.Reference::relation).collect(Collectors.toCollection(HashSet::new));
        for (int place = earlier.size() - 1; place >= 0; place--) {
            Selection.Link step = earlier.get(place);
            if (needed.contains(step.relation())) {
                path.addFirst(step);
                step.plain().forEach(reference -> needed.add(reference.relation()));
            }
        }
        return List.copyOf(path);
    }

    private static String earliest(Selection.Link link, String changes) {
        return "(SELECT %1$s, min(_m_at) AS _m_at FROM (%2$s) changed GROUP BY %1$s)"
                .formatted(link.relation().key().hidden().list(), changes);
    }

    private static String isChanged(Selection.Link link) {
        return Columns.equal(link.relation().key().hidden().each("_m_c"), link.by());
    }
}
