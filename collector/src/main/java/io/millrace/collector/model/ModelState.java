package io.millrace.collector.model;

import static java.util.stream.Collectors.toMap;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.Map;

/**
 * A model's row of {@code millrace.models}. A model has one from when its table is made, or it first fails.
 *
 * @param definition what its table was built from, or empty if it has no table
 * @param problem why it is not being kept current, or empty
 */
record ModelState(String definition, String problem) {
    static final ModelState UNBUILT = new ModelState("", "");

    boolean isCurrent() {
        return !definition.isEmpty() && problem.isEmpty();
    }

    static Map<Table, ModelState> readAll(Work work) {
        return work
                .session()
                .query(
                        "SELECT model_schema, model, definition, problem FROM " + work.name(Bookkeeping.MODELS),
                        row -> Map.entry(
                                new Table(row.getString(1), row.getString(2)),
                                new ModelState(row.getString(3), row.getString(4))))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    void save(Work work, Table model) {
        work.session()
                .update(
                        "DELETE FROM " + work.name(Bookkeeping.MODELS) + " WHERE model_schema = ? AND model = ?",
                        model.schema(),
                        model.name());
        Bookkeeping.insert(work, Bookkeeping.MODELS, model.schema(), model.name(), definition, problem);
    }
}
