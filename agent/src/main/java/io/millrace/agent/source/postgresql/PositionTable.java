package io.millrace.agent.source.postgresql;

import io.millrace.proto.jdbc.Sql;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The row that stores the {@link Position}. The caller commits. */
final class PositionTable {
    private final Connection connection;
    private final String table;
    private final long maxBacklog;

    PositionTable(Connection connection, SqlText sql) {
        this.connection = connection;
        this.maxBacklog = sql.maxBacklog();
        this.table = sql.schema() + ".position";
    }

    Optional<Position> read() {
        List<Position> rows = Sql.query(connection, SqlText.TAG + "SELECT * FROM " + table, row -> {
            String sweep = row.getString("sweep");
            return new Position(
                    row.getObject("token", UUID.class),
                    row.getString("origin"),
                    row.getString("settled"),
                    sweep == null
                            ? null
                            : new Position.Sweep(sweep, row.getLong("first_page"), row.getLong("next_page")));
        });
        return rows.size() == 1 ? Optional.of(rows.get(0)) : Optional.empty();
    }

    void reset(Position position) {
        Sql.update(connection, SqlText.TAG + "DELETE FROM " + table);
        Sql.update(
                connection,
                SqlText.TAG + "INSERT INTO " + table + " VALUES (?, ?, ?::pg_snapshot, NULL, 0, 0, ?)",
                position.token(),
                position.origin(),
                position.settled(),
                maxBacklog);
    }

    /** Writes nothing unless the config has changed. */
    void storeMaxBacklog() {
        Sql.update(
                connection,
                SqlText.TAG + "UPDATE " + table + " SET max_backlog = ? WHERE max_backlog <> ?",
                maxBacklog,
                maxBacklog);
    }

    /** Returns false if the row is not at {@code from}. */
    boolean advance(Position from, Position to) {
        Position.Sweep sweep = to.sweep();
        return 1
                == Sql.update(
                        connection,
                        SqlText.TAG + "UPDATE " + table
                                + " SET token = ?, settled = ?::pg_snapshot, sweep = ?::text::pg_snapshot, first_page = ?, next_page = ?"
                                + " WHERE token = ?",
                        to.token(),
                        to.settled(),
                        sweep == null ? null : sweep.snapshot(),
                        sweep == null ? 0L : sweep.firstPage(),
                        sweep == null ? 0L : sweep.nextPage(),
                        from.token());
    }
}
