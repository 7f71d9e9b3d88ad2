package io.millrace.collector.model;

import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import java.util.Map;

/** Makes a model's table, or checks that the one there still holds that model. */
final class ModelTable {
    private ModelTable() {}

    static void ensure(Work work, Model model, Table table, ModelState state) {
        Map<String, String> existing = work.session().types(table);
        if (existing.isEmpty()) {
            work.createLike(table, model.template());
        } else if (state.definition().isEmpty()) {
            throw new ModelFailure(
                    model.config(), table + " exists, and Millrace did not make it", "Give the model another name.");
        } else if (!state.definition().equals(model.definition()) || !existing.equals(work.types(model.template()))) {
            throw new ModelFailure(
                    model.config(),
                    "its definition or its columns' types have changed since " + table + " was built",
                    "Change it back, or drop that table to have it built again under new keys.");
        }
    }
}
