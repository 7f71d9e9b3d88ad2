package io.millrace.agent.source.postgresql;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What exists of an agent's schema.
 *
 * @param usable whether this login has the rights that capture needs on it
 * @param staleRecorders the functions that are missing or altered
 * @param ownerLacksRights whether a captured table's owner could not add a partition
 * @param subscribedPublication one that would send any new table to a subscriber
 */
record Installation(
        boolean hasTables,
        boolean usable,
        List<Recorder> staleRecorders,
        boolean ownerLacksRights,
        @Nullable String subscribedPublication) {

    static Installation read(Connection connection, SqlText sql) {
        return Sql.query(connection, sql.query("installed"), row -> {
                    List<String> sources =
                            List.of((String[]) row.getArray("functions").getArray());
                    return new Installation(
                            row.getBoolean("has_tables"),
                            row.getBoolean("usable"),
                            Arrays.stream(Recorder.values())
                                    .filter(recorder ->
                                            sources.stream().noneMatch(source -> recorder.hasSource(sql, source)))
                                    .toList(),
                            row.getBoolean("owner_lacks_rights"),
                            row.getString("subscribed_publication"));
                })
                .get(0);
    }

    void requireUsable(SqlText sql, Server server) {
        if (hasTables && !usable) {
            throw new UserException(
                    "Cannot use schema " + sql.schema() + ": permission denied for " + server.login() + ".",
                    Rights.ASK_A_DBA + ", which has each GRANT.");
        }
    }

    void requireSafeToCreate() {
        if (!hasTables && subscribedPublication != null) {
            throw new UserException(
                    "Cannot install capture: publication " + subscribedPublication
                            + " is FOR ALL TABLES, so its subscriber would halt at Millrace's new tables.",
                    "Make the publication list its tables. Or create the two tables that `millrace install --print`"
                            + " shows on each subscriber first, then run that script here.");
        }
    }
}
