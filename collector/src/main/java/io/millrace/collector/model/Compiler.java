package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.Mirrors;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Columns;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Nearest;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Binds configured models, in order, to the mirrors as they now are. */
final class Compiler {
    private record Bound(Model model, Map<String, String> types) {}

    private final Work work;
    private final Dialect dialect;
    private final ModelGraph graph;
    private final boolean dry;
    private final Map<Table, Mirror> mirrors = new LinkedHashMap<>();
    private final Map<Table, Bound> compiled = new HashMap<>();

    /** A {@code dry} compiler's models can be described but not run: they refer to no table that may be missing. */
    Compiler(Work work, ModelGraph graph, boolean dry) {
        this.work = work;
        this.graph = graph;
        this.dry = dry;
        dialect = work.dialect();
        if (Bookkeeping.exists(work)) {
            Mirrors.read(work, null).forEach(mirror -> mirrors.put(mirror.table(), mirror));
        }
    }

    Collection<Mirror> mirrors() {
        return mirrors.values();
    }

    List<ModelConfig> inOrder() {
        return graph.inOrder(mirrors.keySet());
    }

    /** What it cannot be built without, and that should come by itself. */
    Optional<String> awaited(ModelConfig config) {
        if (config instanceof ModelConfig.MiniDimension && graph.users(config).isEmpty()) {
            return Optional.of("a key that uses it");
        }
        return graph.mirrors(config).stream()
                .filter(table -> !mirrors.containsKey(table)
                        || !(dry || mirrors.get(table).isLoaded()))
                .findFirst()
                .map(table -> "the first load of " + table);
    }

    /** Why it names a table that its source, having sent its tables, does not have. */
    Optional<ModelFailure> missingTable(ModelConfig config) {
        List<String> known = mirrors.keySet().stream().map(Table::toString).toList();
        return graph.mirrors(config).stream()
                .filter(wanted -> !mirrors.containsKey(wanted)
                        && mirrors.keySet().stream()
                                .anyMatch(table -> table.schema().equals(wanted.schema())))
                .findFirst()
                .map(wanted -> subject(config)
                        .invalid(
                                "there is no table " + wanted,
                                Nearest.hint(wanted.toString(), known) + "Name a table that its agent captures."));
    }

    /** The models that it uses must have been compiled. */
    Model compile(ModelConfig config) {
        Bound bound = ModelFailure.binding(config, work, () -> {
            Model model = bind(config);
            model.probes().forEach(work::types);
            return new Bound(model, work.types(model.template()));
        });
        compiled.put(bound.model().subject().table(), bound);
        return bound.model();
    }

    /** Compares a compiled model with its table. */
    Edit edit(Model model, ModelState state) {
        Subject subject = model.subject();
        Map<String, String> existing = work.session().types(subject.table());
        if (!existing.isEmpty() && !state.isBuilt()) {
            throw subject.invalid(
                    subject.table() + " exists, and Millrace did not make it", "Give the model another name.");
        }
        return new Edit(
                state.definition(),
                definition(model),
                existing,
                requireNonNull(compiled.get(subject.table())).types());
    }

    private Definition definition(Model model) {
        ModelConfig config = model.subject().config();
        Definition definition = new Definition();
        definition.grain("kind", config.getClass().getSimpleName());
        model.define(definition);
        definition.setting("timezone", graph.config().timezone().getId());
        if (!(config instanceof ModelConfig.Checks)) {
            graph.mirrors(config)
                    .forEach(mirror -> graph.quarantine(mirror)
                            .ifPresent(checks -> definition.setting(
                                    checks.name(),
                                    Checks.describe(checks.rules().stream()
                                            .filter(CollectorConfig.Rule::quarantine)
                                            .toList()))));
            graph.config().readers().forEach(reader -> definition.put(Definition.Sort.READER, reader, ""));
        }
        model.indexes().stream()
                .filter(index -> index.table().equals(model.subject().table()))
                .forEach(index -> definition.put(Definition.Sort.INDEX, index.name(), ""));
        graph.sources(config).forEach(source -> definition.put(Definition.Sort.SOURCE, source, ""));
        definition.put(Definition.Sort.WRITTEN, "", Definition.written(config));
        return definition;
    }

    private Model bind(ModelConfig config) {
        Subject subject = subject(config);
        if (config instanceof ModelConfig.Calendar calendar) {
            return new Calendar(subject, calendar);
        }
        if (config instanceof ModelConfig.MiniDimension mini) {
            return new MiniDimension(subject, types(subject, mini));
        }
        Selection selection = selection(config);
        Function<String, Target> targets =
                name -> (Target) requireNonNull(compiled.get(graph.table(name))).model();
        if (config instanceof ModelConfig.Dimension dimension) {
            return new Dimension(subject, dimension, selection, targets);
        }
        if (config instanceof ModelConfig.Fact fact) {
            return new Fact(subject, fact, selection, targets, work);
        }
        if (config instanceof ModelConfig.Summary summary) {
            return Summary.of(subject, summary, selection);
        }
        if (config instanceof ModelConfig.Balance balance) {
            return new Balance(subject, balance, selection, work);
        }
        if (config instanceof ModelConfig.Snapshot snapshot) {
            return new Snapshot(subject, snapshot, selection, graph.config().timezone());
        }
        return new Checks(subject, (ModelConfig.Checks) config, selection);
    }

    private Map<String, String> types(Subject subject, ModelConfig.MiniDimension mini) {
        ModelConfig user = graph.users(mini).get(0);
        ModelConfig.Key key = ModelGraph.keys(user).stream()
                .filter(each -> each.dimension().equals(mini.name()))
                .findFirst()
                .orElseThrow();
        if (key.by().size() != mini.columns().size()) {
            throw subject.invalid(
                    "its columns are " + mini.columns() + ", and " + user.name() + " gives " + key.by(),
                    "List one value for each in by.");
        }
        Selection selection = selection(user);
        return work.types("SELECT %s FROM %s"
                .formatted(
                        new Columns(dialect, mini.columns())
                                .named(key.by().stream().map(selection::sql).toList()),
                        selection.rows(null)));
    }

    private Selection selection(ModelConfig config) {
        boolean raw = dry || config instanceof ModelConfig.Checks;
        return new Selection(
                subject(config), ((ModelConfig.Derived) config).rows(), from -> relation(graph.table(from), raw));
    }

    private Relation relation(Table table, boolean raw) {
        Bound bound = compiled.get(table);
        if (bound == null) {
            return Relation.of(
                    dialect,
                    requireNonNull(mirrors.get(table)),
                    raw ? null : graph.quarantine(table).map(graph::table).orElse(null));
        }
        Columns columns = new Columns(dialect, List.copyOf(bound.types().keySet()));
        String rows = dry ? bound.model().template() : "SELECT " + columns.list() + " FROM " + dialect.name(table);
        return new Relation(table, table.name(), columns.names(), bound.model().key(), rows, null, null);
    }

    private Subject subject(ModelConfig config) {
        return new Subject(config, graph.table(config), dialect);
    }
}
