package io.millrace.installer.console;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A status report for programs. Protobuf's own JSON would put every 64-bit number in quotes. */
public final class StatusJson {
    private static final Gson JSON =
            new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

    private StatusJson() {}

    /** One line. */
    public static String of(StatusReport report, List<String> problems) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        all.put("ok", problems.isEmpty());
        all.put("problems", problems);
        report.collector().ifPresent(collector -> all.putAll(fields(collector)));
        report.agent().ifPresent(agent -> all.put("agent", fields(agent)));
        return JSON.toJson(all);
    }

    private static Map<String, @Nullable Object> fields(Message message) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            fields.put(
                    field.getName(),
                    field.hasPresence() && !message.hasField(field) ? null : plain(message.getField(field)));
        }
        return fields;
    }

    private static @Nullable Object plain(Object value) {
        if (value instanceof Message message) {
            return fields(message);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(StatusJson::plain).toList();
        }
        if (value instanceof Double number && !Double.isFinite(number)) {
            return null;
        }
        return value instanceof EnumValueDescriptor state ? StatusText.state(state.getName()) : value;
    }
}
