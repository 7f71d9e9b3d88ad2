package io.millrace.agent.source.postgresql;

import io.millrace.agent.source.Fingerprint;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table and its partitions, as the catalog has them.
 *
 * @param values one for each of the shape's columns
 * @param relations the table and all its partitions
 * @param triggers this agent's, on any of those
 * @param alterableTypes the types that DDL could change under it
 */
record Description(
        Relation root,
        TableShape shape,
        List<ValueType> values,
        List<KeyPart> key,
        List<Relation> relations,
        List<Trigger> triggers,
        Recorder recorder,
        boolean recording,
        List<Long> alterableTypes,
        Fingerprint fingerprint) {

    /**
     * A table or a partition.
     *
     * @param authors the transactions that last wrote its catalog rows, by the low 32 bits of their ids
     * @param attributes in the order of its own images
     */
    record Relation(
            long id,
            String sqlName,
            char kind,
            boolean partition,
            String storage,
            int lastColumnId,
            Set<Long> authors,
            List<Attribute> attributes) {
        boolean partitioned() {
            return kind == 'p';
        }

        boolean foreign() {
            return kind == 'f';
        }

        /** With its partitions, but not its inheritance children, which are tables of their own. */
        String target() {
            return partitioned() ? sqlName : "ONLY " + sqlName;
        }
    }

    /** A column. A virtual one is computed when it is read, so a trigger never sees its value. */
    record Attribute(
            long relation, int number, String name, long type, int modifier, long collation, boolean virtual) {}

    /** A key column, and the operators of its index. */
    record KeyPart(String column, String sqlType, String equal, String greater) {}

    /**
     * One of this agent's triggers.
     *
     * @param inherited whether it is a partition's copy of its parent's
     * @param right whether it records every change in the form that the table needs
     */
    record Trigger(long relation, String name, boolean inherited, boolean right, String version) {}

    TableName name() {
        return shape.name();
    }

    /** The triggers that were made by name; their copies on partitions come and go with them. */
    List<Trigger> ownTriggers() {
        return triggers.stream().filter(trigger -> !trigger.inherited()).toList();
    }

    /** A condition that leaves out a partition attached after the snapshot, which the planner would still read. */
    String ownRows() {
        return root.partitioned()
                ? relations.stream()
                        .map(relation -> Long.toString(relation.id()))
                        .collect(Collectors.joining(",", "tableoid = ANY ('{", "}')"))
                : "true";
    }

    Relation relation(long id) {
        return relations.stream()
                .filter(relation -> relation.id() == id)
                .findFirst()
                .orElseThrow();
    }
}
