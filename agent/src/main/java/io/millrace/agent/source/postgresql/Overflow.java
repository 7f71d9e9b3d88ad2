package io.millrace.agent.source.postgresql;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Tells whether the triggers have left changes out because the log was at {@code max_backlog}. Each transaction that does
 * so sets a sequence to its own id. That is outside any snapshot, and leaves it holding a lock until it ends.
 */
final class Overflow {
    private final Connection connection;
    private final SqlText sql;

    /** A value of the sequence up to which every such transaction is known to have ended. */
    private OptionalLong settled = OptionalLong.empty();

    Overflow(Connection connection, SqlText sql) {
        this.connection = connection;
        this.sql = sql;
    }

    /** Comes before a step's transaction, so that its snapshot has whatever the ended transactions wrote. */
    void settle() {
        if (settled.isEmpty()) {
            long last = lastTransaction();
            if (Sql.query(connection, sql.query("has_room"), row -> row.getBoolean(1))
                    .get(0)) {
                settled = OptionalLong.of(last);
            }
            Sql.run(connection::rollback);
        }
    }

    /** Comes after the snapshot. Returns a number that changes whenever changes have been left out. */
    long check() {
        long last = lastTransaction();
        if (!settled.equals(OptionalLong.of(last))) {
            settled = OptionalLong.empty();
        }
        return last;
    }

    /** Why a reload could not yet be trusted, as of the last {@link #check}. */
    Optional<UserException> lapse() {
        return settled.isPresent()
                ? Optional.empty()
                : Optional.of(UserException.passing(
                        "Cannot record changes: " + sql.log() + " has reached max_backlog.",
                        "Every table is reloaded once vacuum has shrunk it. If that lasts, end the source's oldest transaction, and as its owner run VACUUM "
                                + sql.log() + ".",
                        null));
    }

    private long lastTransaction() {
        return Sql.query(
                        connection,
                        SqlText.TAG + "SELECT last_value FROM " + sql.schema() + ".overflow",
                        row -> row.getLong(1))
                .get(0);
    }
}
