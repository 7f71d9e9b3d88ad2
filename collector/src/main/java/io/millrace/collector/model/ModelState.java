package io.millrace.collector.model;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code millrace.models} and {@code millrace.model_parts} say of a model.
 *
 * @param definition what its table was built from; it has no parts if there is no table
 * @param problem why it is not being kept current, or empty
 * @param invalid whether the problem is in the model as it was last written
 */
record ModelState(String name, Definition definition, String problem, boolean invalid) {
    static ModelState unbuilt(String name) {
        return new ModelState(name, new Definition(), "", false);
    }

    boolean isBuilt() {
        return !definition.parts().isEmpty();
    }

    boolean isCurrent() {
        return isBuilt() && problem.isEmpty();
    }

    /** None before the bookkeeping tables exist. */
    static Map<Table, ModelState> readAll(Work work) {
        if (!work.exists(Bookkeeping.MODELS)) {
            return Map.of();
        }
        Map<Table, ModelState> states = new LinkedHashMap<>();
        work.session()
                .query(
                        "SELECT table_schema, table_name, model, problem, invalid FROM " + work.name(Bookkeeping.MODELS)
                                + " ORDER BY model",
                        row -> states.computeIfAbsent(
                                table(row),
                                unused -> Sql.call(() -> new ModelState(
                                        row.getString(3), new Definition(), row.getString(4), row.getBoolean(5)))));
        work.session()
                .query(
                        "SELECT table_schema, table_name, sort, part, definition FROM "
                                + work.name(Bookkeeping.MODEL_PARTS),
                        row -> Map.entry(table(row), List.of(row.getString(3), row.getString(4), row.getString(5))))
                .forEach(part -> Optional.ofNullable(states.get(part.getKey())).ifPresent(state -> {
                    List<String> values = part.getValue();
                    state.definition().put(Definition.Sort.valueOf(values.get(0)), values.get(1), values.get(2));
                }));
        return states;
    }

    void save(Work work, Table table) {
        delete(work, table);
        Bookkeeping.insert(work, Bookkeeping.MODELS, table.schema(), table.name(), name, problem, invalid);
        definition
                .parts()
                .forEach((part, value) -> Bookkeeping.insert(
                        work,
                        Bookkeeping.MODEL_PARTS,
                        table.schema(),
                        table.name(),
                        part.sort().name(),
                        part.name(),
                        value));
    }

    static void delete(Work work, Table table) {
        for (Table list : List.of(Bookkeeping.MODELS, Bookkeeping.MODEL_PARTS)) {
            work.session()
                    .update(
                            "DELETE FROM " + work.name(list) + " WHERE table_schema = ? AND table_name = ?",
                            table.schema(),
                            table.name());
        }
    }

    private static Table table(ResultSet row) throws SQLException {
        return new Table(row.getString(1), row.getString(2));
    }
}
