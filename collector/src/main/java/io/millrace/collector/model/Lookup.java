package io.millrace.collector.model;

import io.millrace.collector.ModelConfig;
import io.millrace.collector.warehouse.Columns;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One of a model's {@code keys}.
 *
 * @param by SQL for each column of the member, in that column's type
 */
record Lookup(ModelConfig.Key config, Target target, List<String> by) {
    /** What a key column is until it has been looked up. */
    static final String UNKNOWN = "CAST(0 AS BIGINT)";

    static Lookup of(Subject subject, ModelConfig.Key config, Target target, Selection selection) {
        List<String> types = List.copyOf(target.member().values());
        if (config.by().size() != types.size()) {
            throw subject.invalid(
                    "a member of " + config.dimension() + " is known by "
                            + target.member().keySet() + ", and " + config.name() + " gives " + config.by(),
                    "List one value for each in by.");
        }
        return new Lookup(
                config,
                target,
                IntStream.range(0, types.size())
                        .mapToObj(i -> "CAST(" + selection.sql(config.by().get(i)) + " AS " + types.get(i) + ")")
                        .toList());
    }

    String name() {
        return config.name();
    }

    /** Adds the members that some rows name, and returns the expression for their key. The rows are called {@code r}. */
    String resolve(Run run, String rows, List<String> values, String at) {
        Columns member =
                new Columns(run.work().dialect(), List.copyOf(target.member().keySet()));
        target.ensure(
                run,
                "SELECT DISTINCT %s FROM %s r%s"
                        .formatted(
                                member.named(values), rows, target.isTimed() ? " WHERE " + at + " IS NOT NULL" : ""));
        return target.lookUp(values, at);
    }

    String definition() {
        return "the key in " + config.dimension() + " by " + config.by()
                + (config.at() == null ? "" : " at " + config.at());
    }
}
