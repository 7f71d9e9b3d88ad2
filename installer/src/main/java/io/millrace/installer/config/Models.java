package io.millrace.installer.config;

import io.millrace.collector.ModelConfig;
import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.Setting;
import io.millrace.installer.yaml.Words;
import io.millrace.proto.NamePattern;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code models}. */
final class Models {
    private static final Words KINDS =
            Words.of("dimension", "fact", "calendar", "mini_dimension", "summary", "balance", "snapshot");
    private static final Words PERIODS = Words.of("day", "week", "month", "quarter", "year");

    private final Setting entry;
    private final String name;
    private final Section model;
    private final ModelColumns columns = new ModelColumns();

    private Models(Setting entry, String name) {
        this.entry = entry;
        this.name = name;
        model = entry.section();
    }

    static List<ModelConfig> read(List<Setting> entries) {
        ModelColumns names = new ModelColumns();
        return entries.stream()
                .map(entry -> new Models(entry, names.newName(entry.name(), entry)).read())
                .toList();
    }

    private ModelConfig read() {
        return switch (model.required("kind", "dimension").choice(KINDS)) {
            case "dimension" -> {
                ModelConfig.Rows rows = rows("columns", "overwrite", "fixed", "previous", "keys");
                yield new ModelConfig.Dimension(
                        name,
                        rows,
                        outputs("columns"),
                        names("overwrite"),
                        names("fixed"),
                        names("previous"),
                        keys("dimension", "by"),
                        entry.origin());
            }
            case "fact" -> {
                ModelConfig.Rows rows = rows("at", "as_of", "keys", "columns");
                yield new ModelConfig.Fact(
                        name,
                        rows,
                        text(model, "at"),
                        keys("dimension", "by", "at"),
                        outputs("columns"),
                        entry.origin());
            }
            case "summary" -> {
                ModelConfig.Rows rows = rows("group", "columns");
                if (model.optional("group").isEmpty()) {
                    model.required("columns", "{total: sum(amount)}");
                }
                yield new ModelConfig.Summary(name, rows, outputs("group"), outputs("columns"), entry.origin());
            }
            case "balance" -> {
                ModelConfig.Rows rows = rows("group", "sum", "at", "period");
                yield new ModelConfig.Balance(
                        name,
                        rows,
                        outputs("group"),
                        model.required("sum", "amount").text(),
                        model.required("at", "booked_on").text(),
                        period(),
                        entry.origin());
            }
            case "snapshot" -> {
                ModelConfig.Rows rows = rows("period", "columns");
                yield new ModelConfig.Snapshot(name, rows, period(), outputs("columns"), entry.origin());
            }
            case "calendar" -> {
                model.only(Words.of("kind", "fiscal_start", "range", "columns"));
                int fiscalStart =
                        model.optional("fiscal_start").map(Dates::month).orElse(1);
                yield new ModelConfig.Calendar(
                        name,
                        fiscalStart,
                        model.optional("range").map(Dates::range).orElse(null),
                        outputs("columns"),
                        entry.origin());
            }
            default -> {
                List<Setting> items = model.only(Words.of("kind", "columns"))
                        .required("columns", "[channel, gift]")
                        .items();
                yield new ModelConfig.MiniDimension(
                        name,
                        items.stream()
                                .map(item -> columns.newName(item.text(), item))
                                .toList(),
                        entry.origin());
            }
        };
    }

    /** Reads what every kind with a {@code from} has, and refuses any setting beside those and {@code others}. */
    private ModelConfig.Rows rows(String... others) {
        model.only(Words.of(Stream.concat(Stream.of("kind", "from", "join", "where"), Stream.of(others))
                .toArray(String[]::new)));
        Words joinWords = List.of(others).contains("as_of") ? Words.of("from", "by", "as_of") : Words.of("from", "by");
        ModelColumns joinNames = new ModelColumns();
        List<ModelConfig.Join> joins = model.under("join").stream()
                .map(entry -> {
                    Section join = entry.section().only(joinWords);
                    boolean asOf = join.optional("as_of")
                            .or(() -> model.optional("as_of"))
                            .map(Setting::flag)
                            .orElse(false);
                    return new ModelConfig.Join(joinNames.newName(entry.name(), entry), from(join), by(join), asOf);
                })
                .toList();
        return new ModelConfig.Rows(from(model), joins, text(model, "where"));
    }

    private List<ModelConfig.Key> keys(String... words) {
        return model.under("keys").stream()
                .map(entry -> {
                    Section key = entry.section().only(Words.of(words));
                    String dimension =
                            lower(key.required("dimension", "dim_customer").text());
                    return new ModelConfig.Key(
                            columns.newName(entry.name(), entry), dimension, by(key), text(key, "at"));
                })
                .toList();
    }

    private List<ModelConfig.Output> outputs(String setting) {
        return model.optional(setting).map(columns::read).orElse(List.of());
    }

    private List<String> names(String setting) {
        return model.optional(setting).map(Setting::items).orElse(List.of()).stream()
                .map(item -> lower(item.text()))
                .toList();
    }

    private ModelConfig.Period period() {
        return ModelConfig.Period.valueOf(
                model.required("period", "month").choice(PERIODS).toUpperCase(Locale.ROOT));
    }

    private static String from(Section section) {
        Setting from = section.required("from", "shop.customer");
        if (NamePattern.isPattern(from.text())) {
            throw from.unavailable("a pattern as from", "Name one table.");
        }
        return from.text();
    }

    private static List<String> by(Section section) {
        return section.required("by", "customer_id").items().stream()
                .map(Setting::text)
                .toList();
    }

    private static @Nullable String text(Section section, String setting) {
        return section.optional(setting).map(Setting::text).orElse(null);
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
