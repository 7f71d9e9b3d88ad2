package io.millrace.collector.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.collector.mirror.Names;
import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.Table;
import java.util.List;
import java.util.UUID;

/** An index that a model needs, on its own table or on one that it reads. */
record Index(Table table, List<String> columns, Use use) {
    /** How rows are looked for. */
    enum Use {
        UNIQUE,
        PLAIN,
        /** By {@link Dialect#same}. */
        NULL_SAFE
    }

    /** A name that begins as wanted, and is unlike any with another identity however much has to be cut off. */
    static String uniqueName(String wanted, String identity) {
        String hash = UUID.nameUUIDFromBytes((wanted + "\0" + identity).getBytes(UTF_8))
                .toString();
        return new Names(List.of()).take("millrace_" + hash.substring(0, 8) + hash.substring(9, 13) + "_" + wanted);
    }

    String name() {
        return uniqueName(table.name() + "_" + String.join("_", columns), table + " " + columns + " " + use);
    }

    List<String> create(Dialect dialect) {
        if (columns.isEmpty()) {
            return List.of();
        }
        return use == Use.NULL_SAFE
                ? dialect.createNullSafeIndex(table, name(), columns)
                : dialect.createIndex(table, name(), columns, use == Use.UNIQUE);
    }
}
