package io.millrace.pipeline;

import static io.millrace.pipeline.Story.BEGINNING;
import static io.millrace.pipeline.Story.CITY;
import static io.millrace.pipeline.Story.CUSTOMER;
import static io.millrace.pipeline.Story.END;
import static io.millrace.pipeline.Story.LINE;
import static io.millrace.pipeline.Story.ORDERS;
import static java.util.stream.Collectors.joining;

import io.millrace.proto.Micros;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each model of {@code random-star.yaml} must hold after a story, worked out from scratch without SQL. */
final class PlainStar {
    private static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");

    /** A version of a member, with the states that it is made of. */
    private record Span(long from, long to, List<Map<String, Object>> states) {
        Object get(String column) {
            return states.get(0).get(column);
        }
    }

    private final Story story;
    private final Map<Integer, List<Span>> cities = new HashMap<>();
    private final Map<Integer, List<Span>> customers = new HashMap<>();

    PlainStar(Story story) {
        this.story = story;
        for (int id = 1; id <= 6; id++) {
            int member = id;
            cities.put(id, spans(time -> city(member, time), List.of("name")));
            customers.put(
                    id,
                    spans(time -> customer(member, time), List.of("tier", "code", "city", "referrer_city", "city_id")));
        }
    }

    List<String> history(Story.Sheet sheet, String column) {
        return IntStream.rangeClosed(1, sheet.keys())
                .boxed()
                .flatMap(id -> story.past(sheet, id).stream())
                .map(version -> line(
                        version.row().get("id"),
                        version.from(),
                        bound(version.to()),
                        version.row().get(column)))
                .toList();
    }

    List<String> customers() {
        List<String> lines = new ArrayList<>();
        customers.forEach((id, spans) -> {
            List<Map<String, Object>> all =
                    spans.stream().flatMap(span -> span.states().stream()).toList();
            int seen = 0;
            for (Span span : spans) {
                Map<String, Object> last = all.get(all.size() - 1);
                lines.add(line(
                        id,
                        span.from(),
                        bound(span.to()),
                        span.to() == END ? "t" : "f",
                        span.get("tier"),
                        span.get("code"),
                        span.get("city"),
                        span.get("referrer_city"),
                        last.get("email"),
                        all.get(0).get("channel"),
                        previous(all.subList(0, seen + 1), "city"),
                        last.get("nick"),
                        previous(all, "nick"),
                        key(cities, span.get("city_id"), span.from())));
                seen += span.states().size();
            }
        });
        return lines;
    }

    List<String> lines() {
        return factLines().stream().map(fact -> line(fact.values().toArray())).toList();
    }

    List<String> orders() {
        return story.rows(ORDERS).stream()
                .map(order -> {
                    List<Story.Version> past = story.past(ORDERS, (int) order.get("id"));
                    List<Integer> amounts = values(
                            goodLines().stream()
                                    .filter(line -> order.get("id").equals(line.get("order_id")))
                                    .toList(),
                            "amount");
                    return line(
                            order.get("id"),
                            sum(amounts),
                            amounts.stream().max(Integer::compare).orElse(null),
                            key(
                                    customers,
                                    order.get("customer_id"),
                                    past.get(past.size() - 1).insertedAt()));
                })
                .toList();
    }

    List<String> salesBy(String first, String second) {
        return groups(factLines(), fact -> line(fact.get(first), fact.get(second))).entrySet().stream()
                .map(group -> line(
                        group.getKey(),
                        sum(values(group.getValue(), "amount")),
                        group.getValue().size()))
                .toList();
    }

    List<String> balances() {
        List<Map<String, Object>> dated =
                goodLines().stream().filter(line -> line.get("sold_on") != null).toList();
        Function<Map<String, Object>, LocalDate> week =
                line -> ((LocalDate) line.get("sold_on")).with(DayOfWeek.MONDAY);
        List<String> lines = new ArrayList<>();
        groups(dated, line -> line(line.get("channel"))).forEach((channel, rows) -> {
            LocalDate last = Collections.max(dated.stream().map(week).toList());
            int opening = 0;
            for (LocalDate start = Collections.min(rows.stream().map(week).toList());
                    !start.isAfter(last);
                    start = start.plusWeeks(1)) {
                LocalDate monday = start;
                int movement = Objects.requireNonNullElse(
                        sum(values(
                                rows.stream()
                                        .filter(row -> week.apply(row).equals(monday))
                                        .toList(),
                                "amount")),
                        0);
                lines.add(line(channel, start, opening, movement, opening + movement));
                opening += movement;
            }
        });
        return lines;
    }

    List<String> snapshots() {
        List<String> lines = new ArrayList<>();
        for (LocalDate day = LocalDate.ofInstant(Micros.toInstant(Story.START), ZONE);
                endOf(day) < story.now();
                day = day.plusDays(1)) {
            for (int id = 1; id <= CUSTOMER.keys(); id++) {
                Map<String, Object> customer = story.at(CUSTOMER, id, endOf(day));
                if (customer != null && !"shop".equals(customer.get("channel"))) {
                    lines.add(line(
                            id, day, customer.get("visits"), get(city(customer.get("city_id"), endOf(day)), "name")));
                }
            }
        }
        return lines;
    }

    List<String> rejects() {
        return Stream.of(
                        story.rows(LINE).stream()
                                .filter(line -> !goodLines().contains(line))
                                .map(line -> "line|id=" + line.get("id")),
                        story.rows(CITY).stream()
                                .filter(city -> "bad".equals(city.get("name")))
                                .map(city -> "city|id=" + city.get("id")),
                        story.rows(CUSTOMER).stream()
                                .filter(row -> "oops".equals(row.get("code"))
                                        && !"hidden".equals(get(city(row.get("city_id"), END - 1), "name")))
                                .map(row -> "customer|id=" + row.get("id")))
                .flatMap(lines -> lines)
                .toList();
    }

    private List<Map<String, Object>> goodLines() {
        return story.rows(LINE).stream()
                .filter(line -> line.get("amount") == null || (int) line.get("amount") >= 0)
                .toList();
    }

    private List<Map<String, Object>> factLines() {
        return goodLines().stream()
                .map(line -> {
                    Map<String, Object> order = story.current(ORDERS, line.get("order_id"));
                    Object buyer = get(order, "customer_id");
                    Long time = (Long) line.get("sold_at");
                    LocalDate day = (LocalDate) line.get("sold_on");
                    Map<String, Object> fact = new LinkedHashMap<>();
                    fact.put("id", line.get("id"));
                    fact.put("amount", line.get("amount"));
                    fact.put("status", get(order, "status"));
                    fact.put("visits_then", time == null ? null : get(story.at(CUSTOMER, buyer, time), "visits"));
                    fact.put("date_key", day == null ? 0 : day.toString().replace("-", ""));
                    fact.put("date", day);
                    fact.put("flags", line(line.get("channel"), line.get("wrap")));
                    fact.put("then", key(customers, buyer, time));
                    fact.put("latest", key(customers, buyer, END));
                    fact.put("that_day", key(customers, buyer, day == null ? null : endOf(day)));
                    fact.put(
                            "tier",
                            version(customers, buyer, time)
                                    .map(span -> span.get("tier"))
                                    .orElse(null));
                    return fact;
                })
                .toList();
    }

    private Map<String, Object> city(Object id, long time) {
        Map<String, Object> city = story.at(CITY, id, time);
        return "bad".equals(get(city, "name")) ? null : city;
    }

    private Map<String, Object> customer(int id, long time) {
        Map<String, Object> row = story.at(CUSTOMER, id, time);
        Object city = get(city(get(row, "city_id"), time), "name");
        if (row == null || "hidden".equals(city) || "oops".equals(row.get("code"))) {
            return null;
        }
        Map<String, Object> state = new HashMap<>(row);
        state.put("city", city);
        state.put(
                "referrer_city",
                get(city(get(story.at(CUSTOMER, row.get("referrer_id"), time), "city_id"), time), "name"));
        return state;
    }

    private List<Span> spans(LongFunction<Map<String, Object>> stateAt, List<String> tracked) {
        List<Span> spans = new ArrayList<>();
        for (long time : story.instants()) {
            Map<String, Object> state = stateAt.apply(time);
            Span open = spans.isEmpty() || spans.get(spans.size() - 1).to() != END ? null : spans.get(spans.size() - 1);
            if (open != null
                    && state != null
                    && tracked.stream().allMatch(column -> Objects.equals(open.get(column), state.get(column)))) {
                open.states().add(state);
                continue;
            }
            if (open != null) {
                spans.set(spans.size() - 1, new Span(open.from(), time, open.states()));
            }
            if (state != null) {
                spans.add(new Span(spans.isEmpty() ? BEGINNING : time, END, new ArrayList<>(List.of(state))));
            }
        }
        return spans;
    }

    private static Optional<Span> version(Map<Integer, List<Span>> dimension, Object id, Long time) {
        return id == null || time == null
                ? Optional.empty()
                : dimension.get(id).stream().filter(span -> span.from() <= time).reduce((earlier, later) -> later);
    }

    /** A version, by its member, its start and whether it is inferred. */
    private static String key(Map<Integer, List<Span>> dimension, Object id, Long time) {
        if (id == null || time == null) {
            return line(null, BEGINNING, "f");
        }
        return version(dimension, id, time)
                .map(span -> line(id, span.from(), "f"))
                .orElse(line(id, BEGINNING, "t"));
    }

    private static Object previous(List<Map<String, Object>> states, String column) {
        for (int i = states.size() - 1; i > 0; i--) {
            if (!Objects.equals(states.get(i).get(column), states.get(i - 1).get(column))) {
                return states.get(i - 1).get(column);
            }
        }
        return null;
    }

    private static long endOf(LocalDate day) {
        return Micros.of(day.plusDays(1).atStartOfDay(ZONE).toInstant()) - 1;
    }

    private static Map<String, List<Map<String, Object>>> groups(
            List<Map<String, Object>> rows, Function<Map<String, Object>, String> group) {
        return rows.stream().collect(Collectors.groupingBy(group));
    }

    private static List<Integer> values(List<Map<String, Object>> rows, String column) {
        return rows.stream()
                .map(row -> (Integer) row.get(column))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Integer sum(List<Integer> values) {
        return values.stream().reduce(Integer::sum).orElse(null);
    }

    private static Object get(Map<String, Object> row, String column) {
        return row == null ? null : row.get(column);
    }

    private static long bound(long time) {
        return time == END ? -1 : time;
    }

    private static String line(Object... values) {
        return Arrays.stream(values)
                .map(value -> Objects.toString(value, "NULL"))
                .collect(joining("|"));
    }
}
