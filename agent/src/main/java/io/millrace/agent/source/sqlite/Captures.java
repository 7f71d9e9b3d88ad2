package io.millrace.agent.source.sqlite;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import io.millrace.agent.source.sqlite.Schema.Entry;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What an agent has installed, as one snapshot sees it. */
final class Captures {
    private record Registration(long nonce, long lineage, int width, boolean bag) {}

    /** What lets a trigger end the statement and keep its changes, before later triggers have run. */
    private static final Pattern CUTS_SHORT = Pattern.compile("(?i)\\b(RAISE\\s*\\(\\s*(IGNORE|FAIL)|OR\\s+FAIL)\\b");

    private final Schema schema;
    private final ObjectNames names;
    private final Map<Long, List<Entry>> objects;
    private final Map<String, List<Entry>> triggersByTable;
    private final Map<Long, Registration> registrations = new HashMap<>();

    Captures(Connection connection, ObjectNames names) {
        this.schema = new Schema(connection);
        this.names = names;
        objects = schema.entries()
                .filter(entry -> names.number(entry.name()) != 0)
                .collect(groupingBy(entry -> names.number(entry.name())));
        triggersByTable = schema.entries()
                .filter(entry -> entry.type().equals("trigger"))
                .collect(groupingBy(entry -> Ascii.toLowerCase(entry.table())));
        if (hasLog()) {
            Sql.query(
                            connection,
                            "SELECT number, nonce, lineage, width, bag FROM " + names.captures(),
                            row -> Map.entry(
                                    row.getLong(1),
                                    new Registration(row.getLong(2), row.getLong(3), row.getInt(4), row.getBoolean(5))))
                    .forEach(row -> registrations.put(row.getKey(), row.getValue()));
        }
    }

    Schema schema() {
        return schema;
    }

    boolean hasLog() {
        return schema.entry("table", names.log()).isPresent()
                && schema.entry("table", names.captures()).isPresent();
    }

    /** The numbers of all sets of objects. */
    List<Long> numbers() {
        return objects.keySet().stream().sorted().toList();
    }

    /** The numbers of the triggers on a table. */
    List<Long> numbersOn(TableName table) {
        return triggersOn(table.name()).stream()
                .map(trigger -> names.number(trigger.name()))
                .filter(number -> number != 0)
                .distinct()
                .toList();
    }

    /** The numbers of what dropped tables have left behind. */
    List<Long> orphans() {
        List<Long> orphans = new ArrayList<>(numbers());
        schema.tables().forEach(table -> orphans.removeAll(numbersOn(table)));
        return orphans;
    }

    List<Entry> objects(long number) {
        return objects.getOrDefault(number, List.of());
    }

    /** Empty if there is no such table. */
    Optional<Capture> of(TableName name) {
        return schema.table(name).map(table -> {
            List<Long> numbers = numbersOn(name);
            Registration registration = numbers.size() == 1 ? registrations.get(numbers.get(0)) : null;
            return registration == null ? Capture.none(table) : examine(table, numbers.get(0), registration);
        });
    }

    private Capture examine(SqliteTable table, long number, Registration registration) {
        long seal = schema.entry("view", names.seal(number)).map(Entry::place).orElse(0L);
        List<Entry> sealed =
                objects(number).stream().filter(entry -> entry.place() != seal).toList();
        Layout layout =
                new Layout(table, registration.bag() || table.primaryKey().isEmpty());
        if (sealed.stream().anyMatch(entry -> entry.place() > seal)
                || !keepsColumns(layout, number, registration.width())) {
            return Capture.none(table);
        }
        Set<String> expected = Set.copyOf(new Triggers(names, layout, number).statements());
        boolean recording = expected.equals(sealed.stream().map(Entry::sql).collect(toSet()))
                && triggersOn(table.name()).stream()
                        .noneMatch(trigger -> trigger.place() > seal && upsets(trigger, layout));
        return new Capture(
                layout, number, registration.nonce(), registration.lineage(), registration.width(), recording);
    }

    /** SQLite respells a trigger when a column is renamed, so the trigger shows whether the columns kept their places. */
    private boolean keepsColumns(Layout layout, long number, int width) {
        if (width > layout.table().columns().size()) {
            return false;
        }
        Layout then = new Layout(layout.table().firstColumns(width), layout.bag());
        String logging = new Triggers(names, then, number).logNewRow();
        return objects(number).stream().anyMatch(entry -> entry.sql().contains(logging));
    }

    /** Newer triggers fire first. Creating ours again puts them ahead of one that could skip or reorder them. */
    private static boolean upsets(Entry trigger, Layout layout) {
        return !ObjectNames.isOfAnyAgent(trigger.name())
                && (layout.bag() || CUTS_SHORT.matcher(trigger.sql()).find());
    }

    private List<Entry> triggersOn(String table) {
        return triggersByTable.getOrDefault(Ascii.toLowerCase(table), List.of());
    }
}
