package io.millrace.collector.warehouse.duckdb;

import io.millrace.collector.warehouse.Dialect;
import io.millrace.collector.warehouse.QueryPages;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Pool;
import io.millrace.proto.jdbc.Sql;
import io.millrace.v1.QueryPage;
import java.sql.Connection;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A DuckDB file that takes loads. It is held from construction until it is closed. */
public final class DuckDbWarehouse implements Warehouse {
    private static final int CONNECTIONS = 144;

    /** Without external access DuckDB reaches no network, and no file but the database's own. */
    private static final Map<String, String> DRIVER = Map.of(
            "enable_external_access", "false",
            "autoinstall_known_extensions", "false",
            "autoload_known_extensions", "false");

    /** DuckDB lets go of the file with its last connection, which the pool would close when idle, so one is held. */
    private record Opened(Pool pool, Connection holder) {}

    private final Login login;
    private final ZoneId timezone;
    private final DuckDbDialect dialect;
    private final String file;
    private @Nullable Opened opened;
    private boolean closed;

    /** @throws UserException if the file cannot be opened */
    public DuckDbWarehouse(Login login, ZoneId timezone) {
        this.login = login;
        this.timezone = timezone;
        Connection holder = opened().holder();
        dialect = new DuckDbDialect(ask(holder, "SELECT current_database()"));
        file = ask(
                holder,
                "SELECT coalesce(parse_filename(path), '') FROM duckdb_databases() WHERE database_name = current_database()");
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public Session open() {
        Pool pool = opened().pool();
        Connection connection = borrow(pool);
        return new DuckDbSession(pool, connection, dialect, new TransactionTables(connection, dialect));
    }

    @Override
    public void query(String sql, Consumer<QueryPage> pages) {
        QueryPages.serve(opened().pool(), new CheckedQuery(sql, file), pages);
    }

    @Override
    public synchronized void close() {
        closed = true;
        letGo();
    }

    /** After a fatal error, such as a checkpoint on a full disk, DuckDB does nothing more until the file is opened again. */
    private synchronized Opened opened() {
        if (closed) {
            throw UserException.passing(
                    "Cannot use " + login + ": the collector is stopping.", "Start it again.", null);
        }
        if (opened != null) {
            try {
                ask(opened.holder(), "SELECT 1");
                return opened;
            } catch (DatabaseException fatal) {
                letGo();
            }
        }
        Pool pool = connect(login, timezone);
        try {
            opened = new Opened(pool, borrow(pool));
            return opened;
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    private void letGo() {
        Opened old = opened;
        opened = null;
        if (old != null) {
            try {
                Sql.run(old.holder()::close);
            } finally {
                old.pool().close();
            }
        }
    }

    /**
     * Sessions write BEGIN themselves. The driver's own transactions do not begin for an appender, nor after a commit
     * that failed, and rows would then commit one chunk at a time.
     */
    private static Connection borrow(Pool pool) {
        Connection connection = pool.borrow();
        Sql.run(() -> connection.setAutoCommit(true));
        return connection;
    }

    private static String ask(Connection holder, String sql) {
        return Sql.query(holder, sql, row -> row.getString(1)).get(0);
    }

    private static Pool connect(Login login, ZoneId timezone) {
        Login anonymous = new Login(login.url(), null, Optional::empty, login.setting());
        try {
            return new Pool(
                    anonymous,
                    CONNECTIONS,
                    DRIVER,
                    "SET Calendar = 'gregorian'; SET TimeZone = '" + zone(timezone) + "'");
        } catch (UserException e) {
            String reason = String.valueOf(e.getMessage());
            if (!reason.contains("Could not set lock")) {
                throw e;
            }
            Matcher process = Pattern.compile("PID (\\d+)").matcher(reason);
            throw new UserException(
                    "Cannot open " + login + ": another process" + (process.find() ? " (" + process.group(1) + ")" : "")
                            + " holds the file, and DuckDB allows only one.",
                    "Close that program. While a collector runs, read the warehouse with millrace query.",
                    e);
        }
    }

    private static String zone(ZoneId timezone) {
        if (timezone.normalized() instanceof ZoneOffset offset) {
            return offset.getTotalSeconds() == 0 ? "UTC" : "GMT" + offset.getId();
        }
        return timezone.getId();
    }
}
