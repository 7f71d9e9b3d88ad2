package io.millrace.agent.source.postgresql;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.ChangeSink;
import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.Step;
import io.millrace.agent.source.UnreadableException;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One repeatable-read transaction. */
final class PostgresStep implements Step {
    private static final String CONNECTION_FAILURE = "08";
    private static final Set<String> UNCONVERTIBLE = Set.of("22021", "22P05");

    /** Corrupt data or a corrupt index, or a value beyond what the server can send. */
    private static final Set<String> DAMAGED = Set.of("XX000", "XX001", "XX002", "54000");

    /**
     * What the step saw as it began.
     *
     * @param locked the tables that it may read
     * @param leftOut from {@link Overflow#check}
     */
    record View(
            ChangeLog.Opening opening,
            Map<TableName, Catalog.Entry> entries,
            Set<TableName> locked,
            long leftOut,
            Optional<UserException> lapse) {}

    private final Connection connection;
    private final Server server;
    private final ChangeLog log;
    private final View view;
    private final Map<TableName, Table> tables = new LinkedHashMap<>();
    private final Map<TableName, Pace> paces;
    private final Position next;
    private boolean ended;

    PostgresStep(Connection connection, Server server, ChangeLog log, View view, Map<TableName, Pace> paces) {
        this.paces = paces;
        this.connection = connection;
        this.server = server;
        this.log = log;
        this.view = view;
        this.next = log.position().renewed();
        view.entries().forEach((name, entry) -> {
            Description table = entry.description();
            tables.put(
                    name,
                    new Table(
                            table.shape(),
                            table.fingerprint().with(Fingerprint.Aspect.BACKLOG, view.leftOut()),
                            table.recording(),
                            entry.estimatedRows(),
                            table.root().lastColumnId()));
        });
    }

    @Override
    public Optional<UserException> lapse() {
        return view.lapse();
    }

    @Override
    public boolean canRead(TableName table) {
        return view.locked().contains(table);
    }

    @Override
    public long time() {
        return view.opening().time();
    }

    @Override
    public Map<TableName, Table> tables() {
        return Collections.unmodifiableMap(tables);
    }

    @Override
    public boolean readChanges(Map<TableName, Wanted> wanted, long maxBytes, ChangeSink sink) {
        return view.opening().scan().read(new LogRows(wanted, view.entries(), sink), maxBytes);
    }

    @Override
    public @Nullable ByteString readRange(TableName name, ByteString cursor, long maxBytes, RowSink sink) {
        Description table = requireNonNull(view.entries().get(name), "the table is not in this step")
                .description();
        if (!canRead(name)) {
            throw new IllegalStateException("Cannot read " + name + " without its lock");
        }
        boolean bag = table.shape().isBag();
        if (cursor.isEmpty()) {
            paces.remove(name);
        }
        Pace pace = paces.computeIfAbsent(name, unused -> bag ? Pace.ofPages() : Pace.ofRows());
        try {
            return bag
                    ? PageRange.read(connection, table, pace, cursor, maxBytes, sink)
                    : new KeyRange(connection, table, pace, maxBytes, sink).read(cursor);
        } catch (DatabaseException e) {
            if (UNCONVERTIBLE.contains(e.state())) {
                throw new UnreadableException(
                        name,
                        new UserException(
                                "Cannot read table " + name + ": it holds text that has no Unicode form ("
                                        + e.getMessage() + ").",
                                "Correct that value in the source, or set capture: none for the table.",
                                e));
            }
            if (e.state().equals(Rights.DENIED)) {
                throw Rights.unreadable(connection, server, name, e);
            }
            if (DAMAGED.contains(e.state())) {
                throw new UnreadableException(
                        name,
                        new UserException(
                                "Cannot read table " + name + ": " + e.getMessage() + ".",
                                "Repair it in the source, or set capture: none for it.",
                                e));
            }
            throw SizeGuard.key(e)
                    .<RuntimeException>map(key -> UnreadableException.rowTooLarge(name, key))
                    .orElse(e);
        }
    }

    @Override
    public boolean consumed() {
        return !view.opening().scan().found().isEmpty();
    }

    @Override
    public byte[] mark() {
        return next.mark();
    }

    @Override
    public void commit() {
        log.advance(
                view.opening().scan().reached(next.token()),
                view.opening().scan().found());
        ended = true;
    }

    @Override
    public void close() {
        if (ended) {
            return;
        }
        ended = true;
        try {
            Sql.run(connection::rollback);
        } catch (DatabaseException e) {
            // A transaction ends with its connection.
            if (!e.state().startsWith(CONNECTION_FAILURE) && !Sql.call(connection::isClosed)) {
                throw e;
            }
        }
    }
}
