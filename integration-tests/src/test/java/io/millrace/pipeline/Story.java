package io.millrace.pipeline;

import io.millrace.proto.Micros;
import io.millrace.proto.batch.Op;
import io.millrace.proto.shape.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random past of a small shop, with what it committed kept plainly. Transactions overlap, so one can carry an earlier
 * time than another that committed before it. Rows are deleted, return, and change their keys.
 */
final class Story {
    static final long BEGINNING = Micros.of(Instant.parse("1900-01-01T00:00:00Z"));
    static final long END = Long.MAX_VALUE;
    static final long HOUR = 3_600_000_000L;
    static final long START = Micros.of(Instant.parse("2024-12-27T09:00:00Z"));

    /** A column, and how to draw a value for it. Each table also has an integer key, {@code id}. */
    record Field(String name, Kind kind, Function<Random, Object> draw) {}

    record Sheet(String name, int keys, List<Field> fields) {}

    record Version(long from, long to, Map<String, Object> row, long insertedAt) {}

    record Image(Op op, Sheet sheet, Map<String, Object> row) {}

    record Transaction(long time, long committedAt, List<Image> images) {}

    static final Sheet CITY = new Sheet("city", 4, List.of(text("name", "Faro", "Porto", "Braga", "hidden", "bad")));
    static final Sheet CUSTOMER = new Sheet(
            "customer",
            5,
            List.of(
                    number("tier", 3),
                    text("email", "a", "b", "c"),
                    text("nick", "x", "y"),
                    text("channel", "web", "shop"),
                    text("code", "1", "1", "1", "1", "2", "oops"),
                    number("visits", 100),
                    number("city_id", 5),
                    number("referrer_id", 5)));
    static final Sheet ORDERS =
            new Sheet("orders", 5, List.of(number("customer_id", 6), text("status", "open", "paid")));
    static final Sheet LINE = new Sheet(
            "line",
            12,
            List.of(
                    number("order_id", 6),
                    new Field("amount", Kind.INT32, random -> random.nextInt(-2, 20)),
                    text("channel", "web", "shop"),
                    text("wrap", "gift"),
                    new Field("sold_at", Kind.TIMESTAMPTZ, random -> START + random.nextInt(-24, 300) * HOUR),
                    new Field(
                            "sold_on",
                            Kind.DATE,
                            random -> LocalDate.of(2024, 12, 10).plusDays(random.nextInt(35)))));
    static final List<Sheet> SHEETS = List.of(CITY, CUSTOMER, ORDERS, LINE);

    private final Random random;
    private final Map<Sheet, Map<Integer, List<Version>>> versions = new HashMap<>();
    private long clock = START;

    Story(Random random) {
        this.random = random;
        for (Sheet sheet : SHEETS) {
            versions.put(sheet, new TreeMap<>());
            for (int id = 1; id <= sheet.keys(); id++) {
                if (random.nextBoolean()) {
                    past(sheet, id).add(new Version(BEGINNING, END, draw(sheet, id), START));
                }
            }
        }
    }

    long now() {
        return clock;
    }

    List<Version> past(Sheet sheet, int id) {
        return versions.get(sheet).computeIfAbsent(id, unused -> new ArrayList<>());
    }

    /** The row as it was at a time, or null. */
    Map<String, Object> at(Sheet sheet, Object id, long time) {
        return id == null
                ? null
                : past(sheet, (int) id).stream()
                        .filter(version -> version.from() <= time && time < version.to())
                        .map(Version::row)
                        .findFirst()
                        .orElse(null);
    }

    Map<String, Object> current(Sheet sheet, Object id) {
        return at(sheet, id, END - 1);
    }

    List<Map<String, Object>> rows(Sheet sheet) {
        return IntStream.rangeClosed(1, sheet.keys())
                .mapToObj(id -> current(sheet, id))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Every time at which anything changed, in order. */
    List<Long> instants() {
        return versions.values().stream()
                .flatMap(sheet -> sheet.values().stream())
                .flatMap(List::stream)
                .flatMap(version -> Stream.of(version.from(), version.to()))
                .filter(time -> time != END)
                .distinct()
                .sorted()
                .toList();
    }

    Transaction commit() {
        clock += random.nextInt(9) * HOUR;
        long time = random.nextInt(3) == 0 ? Math.max(START + 1, clock - random.nextInt(60) * HOUR) : clock;
        List<Image> images = new ArrayList<>();
        Map<Map.Entry<Sheet, Integer>, Optional<Map<String, Object>>> pending = new LinkedHashMap<>();
        for (int statements = 1 + random.nextInt(4); statements > 0; statements--) {
            Sheet sheet = SHEETS.get(random.nextInt(SHEETS.size()));
            Function<Integer, Map<String, Object>> seen =
                    id -> pending.getOrDefault(Map.entry(sheet, id), Optional.ofNullable(current(sheet, id)))
                            .orElse(null);
            int id = 1 + random.nextInt(sheet.keys());
            int other = 1 + random.nextInt(sheet.keys());
            Map<String, Object> before = seen.apply(id);
            Map<String, Object> after =
                    before == null ? draw(sheet, id) : random.nextInt(6) == 0 ? null : edit(sheet, before);
            if (before != null) {
                images.add(new Image(Op.DELETE, sheet, before));
                pending.put(Map.entry(sheet, id), Optional.empty());
                if (after != null && random.nextInt(6) == 0 && seen.apply(other) == null) {
                    after.put("id", other);
                }
            }
            if (after != null) {
                images.add(new Image(Op.INSERT, sheet, after));
                pending.put(Map.entry(sheet, (int) after.get("id")), Optional.of(after));
            }
        }
        pending.forEach((key, row) -> record(key.getKey(), key.getValue(), row.orElse(null), time));
        return new Transaction(time, clock, images);
    }

    private void record(Sheet sheet, int id, Map<String, Object> row, long time) {
        if (Objects.equals(row, current(sheet, id))) {
            return;
        }
        List<Version> past = past(sheet, id);
        long start = time;
        long insertedAt = time;
        if (!past.isEmpty()) {
            Version last = past.get(past.size() - 1);
            start = Math.max(time, (last.to() == END ? last.from() : last.to()) + 1);
            insertedAt = last.to() == END ? last.insertedAt() : time;
            past.set(
                    past.size() - 1,
                    new Version(last.from(), Math.min(last.to(), start), last.row(), last.insertedAt()));
        }
        if (row != null) {
            past.add(new Version(start, END, row, insertedAt));
        }
    }

    private Map<String, Object> draw(Sheet sheet, int id) {
        Map<String, Object> row = new HashMap<>(Map.of("id", id));
        sheet.fields().forEach(field -> row.put(field.name(), value(field)));
        return row;
    }

    private Map<String, Object> edit(Sheet sheet, Map<String, Object> before) {
        Map<String, Object> row = new HashMap<>(before);
        Field field = sheet.fields().get(random.nextInt(sheet.fields().size()));
        row.put(field.name(), value(field));
        return row;
    }

    private Object value(Field field) {
        return random.nextInt(8) == 0 ? null : field.draw().apply(random);
    }

    private static Field text(String name, String... values) {
        return new Field(name, Kind.TEXT, random -> values[random.nextInt(values.length)]);
    }

    private static Field number(String name, int most) {
        return new Field(name, Kind.INT32, random -> 1 + random.nextInt(most));
    }
}
