package io.millrace.collector.model;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Needs;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.NamePattern;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The configured models, in an order in which each comes after those it uses, and what they ask of mirrors. */
public final class ModelGraph {
    private final CollectorConfig config;
    private final Map<String, ModelConfig> byName = new LinkedHashMap<>();

    /** @throws UserException if a model names another that is missing or of the wrong kind */
    public ModelGraph(CollectorConfig config) {
        this.config = config;
        config.models().stream()
                .sorted(Comparator.comparing(model -> model instanceof ModelConfig.Fact))
                .forEach(model -> byName.put(model.name(), model));
        byName.values().forEach(this::check);
    }

    Collection<ModelConfig> inOrder() {
        return byName.values();
    }

    /** The models that this one needs to be current. */
    List<String> uses(ModelConfig model) {
        return model instanceof ModelConfig.Fact fact
                ? fact.keys().stream().map(ModelConfig.Key::dimension).toList()
                : List.of();
    }

    Table table(ModelConfig model) {
        return new Table(config.schema(), model.name());
    }

    static Table mirror(ModelConfig model) {
        String[] parts = model.from().toLowerCase(Locale.ROOT).split("\\.", 2);
        return new Table(parts[0], parts[1]);
    }

    Needs needs(Table mirror) {
        List<ModelConfig> readers = byName.values().stream()
                .filter(model -> mirror(model).equals(mirror))
                .toList();
        return new Needs(
                hasHistoryRule(mirror) || readers.stream().anyMatch(model -> model instanceof ModelConfig.Dimension),
                readers.stream().anyMatch(model -> model instanceof ModelConfig.Fact fact && fact.at() == null),
                !readers.isEmpty());
    }

    /** A name beats a pattern; otherwise the last pattern wins. */
    private boolean hasHistoryRule(Table mirror) {
        return config.mirrors().stream()
                .filter(rule -> NamePattern.matches(rule.pattern(), mirror.toString()))
                .sorted(Comparator.comparing(rule -> !NamePattern.isPattern(rule.pattern())))
                .reduce((earlier, later) -> later)
                .map(CollectorConfig.MirrorRule::history)
                .orElse(false);
    }

    private void check(ModelConfig model) {
        String problem = "Invalid model " + model.name() + " (" + model.origin() + "): ";
        if (!model.from().contains(".")) {
            throw new UserException(problem + model.from() + " names no source.", "Write from: source.table.");
        }
        List<String> dimensions = byName.values().stream()
                .filter(other -> other instanceof ModelConfig.Dimension)
                .map(ModelConfig::name)
                .toList();
        for (String used : uses(model)) {
            if (!dimensions.contains(used)) {
                throw new UserException(
                        problem + "there is no dimension " + used + ".",
                        Nearest.hint(used, dimensions) + "Name one under models.");
            }
        }
    }
}
