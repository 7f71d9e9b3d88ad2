package io.millrace.collector.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.collector.mirror.Names;
import io.millrace.collector.warehouse.Table;
import java.util.List;
import java.util.UUID;

/** Names the indexes of models. */
final class Indexes {
    private Indexes() {}

    /** Tables and indexes share a schema's names, and a model's own name may leave no room for more. */
    static String name(Table model, String purpose) {
        String id = UUID.nameUUIDFromBytes((model.name() + "." + purpose).getBytes(UTF_8))
                .toString();
        return new Names(List.of()).take("millrace_" + id.substring(0, 8) + "_" + model.name() + "_" + purpose);
    }
}
