package io.millrace.collector.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.mirror.Mirror;
import io.millrace.collector.mirror.Mirrors;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Nearest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds configured models to the mirrors as they now are. */
final class Compiler {
    private final Work work;
    private final ModelGraph graph;
    private final Map<Table, Mirror> mirrors;
    private final Map<String, Model> compiled = new HashMap<>();

    Compiler(Work work, ModelGraph graph) {
        this.work = work;
        this.graph = graph;
        mirrors = Mirrors.read(work, null).stream().collect(toMap(Mirror::table, mirror -> mirror));
    }

    /** What the model's own table is waiting for, if anything. */
    Optional<String> awaited(ModelConfig config) {
        Mirror mirror = mirrors.get(ModelGraph.mirror(config));
        return mirror != null && mirror.isLoaded()
                ? Optional.empty()
                : Optional.of("the first load of " + config.from());
    }

    /** Refuses a model on a table that its source, having sent its tables, does not have. */
    void requireTables(ModelConfig config) {
        Table wanted = ModelGraph.mirror(config);
        List<String> known = mirrors.keySet().stream().map(Table::toString).toList();
        if (!mirrors.containsKey(wanted)
                && mirrors.keySet().stream().anyMatch(table -> table.schema().equals(wanted.schema()))) {
            throw new ModelFailure(
                    config,
                    "there is no table " + wanted,
                    Nearest.hint(wanted.toString(), known) + "Name a table that its agent captures.");
        }
    }

    /** The models that it uses must have been compiled. */
    Model compile(ModelConfig config) {
        Input from = new Input(work.dialect(), requireNonNull(mirrors.get(ModelGraph.mirror(config))));
        Table table = graph.table(config);
        Model model = ModelFailure.blame(config, work, () -> {
            Model bound = config instanceof ModelConfig.Fact fact
                    ? new Fact(
                            fact, table, from, name -> ((Dimension) requireNonNull(compiled.get(name))).members(), work)
                    : new Dimension((ModelConfig.Dimension) config, table, from);
            work.types(bound.template());
            return bound;
        });
        compiled.put(config.name(), model);
        return model;
    }
}
