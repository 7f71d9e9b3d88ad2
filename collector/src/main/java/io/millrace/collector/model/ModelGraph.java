package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Needs;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The configured models, in an order in which each comes after those it needs, and what they ask of mirrors. */
public final class ModelGraph {
    private final CollectorConfig config;
    private final Map<String, ModelConfig> byName = new LinkedHashMap<>();
    private final Set<ModelConfig> ordered = new LinkedHashSet<>();
    private final Map<Table, Needs> needs = new ConcurrentHashMap<>();

    /**
     * Orders the models.
     *
     * @throws UserException if one names a model that is missing or of the wrong kind, or they go round in a circle
     */
    public ModelGraph(CollectorConfig config) {
        this.config = config;
        config.models().forEach(model -> byName.put(model.name(), model));
        config.models().forEach(this::check);
        config.models().forEach(model -> visit(model, new ArrayList<>()));
    }

    CollectorConfig config() {
        return config;
    }

    boolean isEmpty() {
        return byName.isEmpty() && config.rules().isEmpty();
    }

    /** The rules of these mirrors, then the models. */
    List<ModelConfig> inOrder(Collection<Table> mirrors) {
        return Stream.concat(mirrors.stream().flatMap(mirror -> checks(mirror).stream()), ordered.stream())
                .toList();
    }

    Optional<ModelConfig.Checks> checks(Table mirror) {
        List<CollectorConfig.Rule> rules = MirrorSettings.rules(config, mirror);
        String origin =
                rules.stream().map(rule -> rule.name() + " in " + rule.origin()).collect(joining(", "));
        return rules.isEmpty()
                ? Optional.empty()
                : Optional.of(new ModelConfig.Checks(
                        "rules of " + mirror, ModelConfig.Rows.of(mirror.toString()), rules, origin));
    }

    /** The mirror's rules, if any of them keeps rows out of models. */
    Optional<ModelConfig.Checks> quarantine(Table mirror) {
        return checks(mirror).filter(checks -> checks.rules().stream().anyMatch(CollectorConfig.Rule::quarantine));
    }

    Table table(ModelConfig model) {
        return model instanceof ModelConfig.Checks checks
                ? new Table(
                        Bookkeeping.SCHEMA,
                        Index.uniqueName(
                                "quarantined_" + table(checks.rows().from()).name(), checks.name()))
                : new Table(config.schema(), model.name());
    }

    /** The table that a {@code from} names. */
    Table table(String from) {
        String name = from.toLowerCase(Locale.ROOT);
        int dot = name.indexOf('.');
        return dot < 0 || byName.containsKey(name)
                ? new Table(config.schema(), name)
                : new Table(name.substring(0, dot), name.substring(dot + 1));
    }

    /** The table of the model that a command names. */
    public Table require(String name) {
        Table table = table(name);
        if (model(table).isEmpty()) {
            throw new UserException(
                    "Cannot find model " + name + " in collector.yaml.",
                    Nearest.hint(name, byName.keySet()) + "millrace plan lists the models.");
        }
        return table;
    }

    Optional<ModelConfig> model(Table table) {
        return table.schema().equals(config.schema())
                ? Optional.ofNullable(byName.get(table.name()))
                : Optional.empty();
    }

    /** The tables whose rows it reads. A mini-dimension reads none, but takes its types from its first user's. */
    List<Table> inputs(ModelConfig model) {
        if (model instanceof ModelConfig.Derived derived) {
            return Stream.concat(
                            Stream.of(derived.rows().from()),
                            derived.rows().joins().stream().map(ModelConfig.Join::from))
                    .map(this::table)
                    .toList();
        }
        return model instanceof ModelConfig.MiniDimension
                ? users(model).stream()
                        .limit(1)
                        .flatMap(user -> inputs(user).stream())
                        .toList()
                : List.of();
    }

    List<Table> mirrors(ModelConfig model) {
        return inputs(model).stream()
                .filter(table -> !table.schema().equals(config.schema()))
                .toList();
    }

    /** The models whose surrogate keys it names. */
    List<ModelConfig> targets(ModelConfig model) {
        return keys(model).stream()
                .map(key -> requireNonNull(byName.get(key.dimension())))
                .toList();
    }

    /** The models and rules that must be current for it to be. */
    List<ModelConfig> uses(ModelConfig model) {
        List<ModelConfig> uses = new ArrayList<>(targets(model));
        inputs(model).forEach(table -> model(table).ifPresent(uses::add));
        if (!(model instanceof ModelConfig.Checks)) {
            mirrors(model).forEach(mirror -> quarantine(mirror).ifPresent(uses::add));
        }
        return uses;
    }

    /** The models that have a key into this one, in the order written. */
    List<ModelConfig> users(ModelConfig target) {
        return config.models().stream()
                .filter(model ->
                        keys(model).stream().anyMatch(key -> key.dimension().equals(target.name())))
                .toList();
    }

    /** The sources whose changes reach it. */
    Set<String> sources(ModelConfig model) {
        Set<String> sources = new TreeSet<>();
        mirrors(model).forEach(mirror -> sources.add(mirror.schema()));
        uses(model).forEach(used -> sources.addAll(sources(used)));
        return sources;
    }

    static List<ModelConfig.Key> keys(ModelConfig model) {
        if (model instanceof ModelConfig.Fact fact) {
            return fact.keys();
        }
        return model instanceof ModelConfig.Dimension dimension ? dimension.keys() : List.of();
    }

    public Needs needs(Table mirror) {
        return needs.computeIfAbsent(mirror, table -> {
            List<ModelConfig> readers = config.models().stream()
                    .filter(model -> mirrors(model).contains(table))
                    .toList();
            return new Needs(
                    MirrorSettings.of(config, table, CollectorConfig.MirrorRule::history, false)
                            || readers.stream().anyMatch(model -> readsPast(model, table)),
                    readers.stream()
                            .anyMatch(model -> model instanceof ModelConfig.Fact fact
                                    && fact.at() == null
                                    && table(fact.rows().from()).equals(table)),
                    !readers.isEmpty() || checks(table).isPresent(),
                    MirrorSettings.of(
                            config, table, CollectorConfig.MirrorRule::deletes, CollectorConfig.Deletes.APPLY),
                    MirrorSettings.of(config, table, CollectorConfig.MirrorRule::merge, CollectorConfig.Merge.UPSERT));
        });
    }

    private boolean readsPast(ModelConfig model, Table mirror) {
        return model instanceof ModelConfig.Dimension
                || model instanceof ModelConfig.Snapshot
                || (model instanceof ModelConfig.Fact fact
                        && fact.rows().joins().stream()
                                .anyMatch(join ->
                                        join.asOf() && table(join.from()).equals(mirror)));
    }

    private void visit(ModelConfig model, List<ModelConfig> path) {
        if (path.contains(model)) {
            String circle = Stream.concat(path.stream().skip(path.indexOf(model)), Stream.of(model))
                    .map(ModelConfig::name)
                    .collect(joining(" needs "));
            throw invalid(model, "it is in a cycle: " + circle, "Remove one of those keys or joins.");
        }
        if (ordered.contains(model)) {
            return;
        }
        path.add(model);
        for (ModelConfig used : uses(model)) {
            if (!(used instanceof ModelConfig.Checks)) {
                visit(used, path);
            }
        }
        // A dimension gains members as its users are loaded, so whatever reads its rows goes after them.
        Stream<ModelConfig.Join> joins = model instanceof ModelConfig.Derived derived
                ? derived.rows().joins().stream().filter(join -> !followsKey(derived, join))
                : Stream.empty();
        joins.flatMap(join -> model(table(join.from())).stream())
                .flatMap(read -> users(read).stream())
                .filter(user -> !user.equals(model))
                .forEach(user -> visit(user, path));
        path.remove(path.size() - 1);
        ordered.add(model);
    }

    /** Whether a join is by a fact's own key into that model, whose members the fact has then added already. */
    private boolean followsKey(ModelConfig.Derived model, ModelConfig.Join join) {
        String by = join.by().get(0).strip().toLowerCase(Locale.ROOT);
        return model(table(model.rows().from())).stream()
                .anyMatch(from -> keys(from).stream()
                        .anyMatch(key -> table(key.dimension()).equals(table(join.from()))
                                && List.of(key.name(), from.name() + "." + key.name())
                                        .contains(by)));
    }

    private void check(ModelConfig model) {
        for (ModelConfig.Key key : keys(model)) {
            List<String> targets = config.models().stream()
                    .filter(ModelGraph::isTarget)
                    .map(ModelConfig::name)
                    .toList();
            if (!targets.contains(key.dimension())) {
                throw invalid(
                        model,
                        "there is no dimension " + key.dimension(),
                        Nearest.hint(key.dimension(), targets) + "Name a dimension, a mini-dimension or a calendar.");
            }
        }
        if (model instanceof ModelConfig.Derived derived) {
            for (Table input : inputs(model)) {
                if (input.schema().equals(config.schema()) && model(input).isEmpty()) {
                    throw invalid(
                            model,
                            "there is no model " + input.name(),
                            Nearest.hint(input.name(), byName.keySet()) + "For a mirror, write source.table.");
                }
            }
            if (model(table(derived.rows().from()))
                    .filter(from -> !(from instanceof ModelConfig.Fact))
                    .isPresent()) {
                throw invalid(
                        model,
                        derived.rows().from() + " is neither a mirror nor a fact",
                        "Name one of those in from; any model can be joined.");
            }
        }
    }

    private static boolean isTarget(ModelConfig model) {
        return model instanceof ModelConfig.Dimension
                || model instanceof ModelConfig.MiniDimension
                || model instanceof ModelConfig.Calendar;
    }

    private static UserException invalid(ModelConfig model, String problem, String fix) {
        return new UserException("Invalid model " + model.name() + " in " + model.origin() + ": " + problem + ".", fix);
    }
}
