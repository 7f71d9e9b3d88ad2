package io.millrace.agent;

import io.millrace.proto.jdbc.Login;
import java.nio.file.Path;
import java.util.List;

/**
 * What {@code agent.yaml} says, checked and with its defaults filled in.
 *
 * @param name the source's name, and its schema in the warehouse
 * @param tables in the order written; empty selects every table of the default schema
 * @param dataFolder for the agent alone; it is created if missing
 * @param maxBuffer bytes; when the buffer is this full, changes wait in the source
 * @param maxBacklog bytes; the most that may wait there, with or without an agent
 */
public record AgentConfig(
        String name, Login source, List<TableRule> tables, Path dataFolder, long maxBuffer, long maxBacklog) {
    /** How a table's changes are found. */
    public enum Capture {
        TRIGGER,
        NONE
    }

    /**
     * One entry of {@code tables}.
     *
     * @param pattern {@code table} or {@code schema.table}, either part of which may hold {@code *}
     * @param origin where it was written, such as "agent.yaml line 7"
     */
    public record TableRule(String pattern, Capture capture, String origin) {}
}
