package io.millrace.proto.shape;

/** A source table's name, spelled as the source spells it. */
public record TableName(String schema, String name, boolean inDefaultSchema) {
    /** As users write it: the schema appears only when it is not the default. */
    @Override
    public String toString() {
        return inDefaultSchema ? name : schema + "." + name;
    }
}
