package io.millrace.collector.warehouse;

/** A warehouse table's name, unquoted. */
public record Table(String schema, String name) {
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
