package io.millrace.collector.ingest;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Micros;
import io.millrace.proto.UserException;
import io.millrace.v1.Ack;
import io.millrace.v1.Position;
import io.millrace.v1.Welcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;

/**
 * A source's row of {@code millrace.positions}.
 *
 * @param durable the last batch that is loaded or spooled
 * @param applied the last batch that is loaded
 * @param sourceTime the warehouse holds every change committed before this; 0 before the first load
 */
public record Progress(String source, Position durable, long applied, long sourceTime) {
    public static List<Progress> readAll(Work work) {
        return work.session()
                .query("SELECT * FROM " + work.name(Bookkeeping.POSITIONS) + " ORDER BY source", Progress::of);
    }

    /** Adds the source if it is new. */
    static Progress read(Work work, String source) {
        String select = "SELECT * FROM " + work.name(Bookkeeping.POSITIONS) + " WHERE source = ?";
        return work.session().query(select, Progress::of, source).stream()
                .findFirst()
                .orElseGet(() -> {
                    Bookkeeping.insert(work, Bookkeeping.POSITIONS, source, 0L, 0L, 0L, 0L, Bookkeeping.time(0), false);
                    return new Progress(source, Position.getDefaultInstance(), 0, 0);
                });
    }

    /**
     * Stores {@code next} if the warehouse is still where this says. It comes first in a transaction, and its row lock
     * keeps any other loader of the source out until the end.
     *
     * @throws UserException if another collector, or a killed one's last commit, got there first
     */
    void replaceWith(Work work, Progress next) {
        long moved = work.session()
                .update(
                        """
                UPDATE %s SET epoch = ?, durable_batch = ?, token = ?, applied_batch = ?, source_time = ?
                WHERE source = ? AND epoch = ? AND durable_batch = ? AND token = ? AND applied_batch = ? AND NOT paused""".formatted(work.name(Bookkeeping.POSITIONS)),
                        next.durable.getEpoch(),
                        next.durable.getSequence(),
                        next.durable.getToken(),
                        next.applied,
                        Bookkeeping.time(next.sourceTime),
                        source,
                        durable.getEpoch(),
                        durable.getSequence(),
                        durable.getToken(),
                        applied);
        if (moved != 1) {
            throw UserException.passing(
                    "Cannot load " + source + ": the warehouse is no longer at the position that this collector read.",
                    "Nothing was loaded twice. If this goes on, stop the other collector that is loading this source.",
                    null);
        }
    }

    /** What an agent is told when it connects. */
    public Welcome welcome() {
        return Welcome.newBuilder().setDurable(durable).setApplied(applied).build();
    }

    public Ack acknowledgement() {
        return Ack.newBuilder()
                .setEpoch(durable.getEpoch())
                .setDurable(durable.getSequence())
                .setApplied(applied)
                .build();
    }

    Progress to(Position nextDurable, long nextApplied, long nextSourceTime) {
        return new Progress(source, nextDurable, nextApplied, nextSourceTime);
    }

    private static Progress of(ResultSet row) throws SQLException {
        Position durable = Position.newBuilder()
                .setEpoch(row.getLong("epoch"))
                .setSequence(row.getLong("durable_batch"))
                .setToken(row.getLong("token"))
                .build();
        long time = Micros.of(row.getObject("source_time", OffsetDateTime.class).toInstant());
        return new Progress(row.getString("source"), durable, row.getLong("applied_batch"), time);
    }
}
