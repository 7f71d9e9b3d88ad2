package io.millrace.agent.source.sqlite;

import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.jdbc.Login;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.List;
import java.util.Set;

/** Captures a SQLite file, in whichever journal mode its application has chosen. */
public final class SqliteSource implements Source {
    private final ObjectNames names;
    private final DatabaseFile file;
    private final AgentLock lock;
    private final Installer installer;
    private final ChangeLog log;
    private final Descriptions descriptions;

    /**
     * Opens the file, and writes nothing.
     *
     * @throws UserException if it is missing, or is not a database
     */
    public SqliteSource(String agentName, Login login, long maxBacklog) {
        UnfitKeys unfitKeys = new UnfitKeys();
        names = new ObjectNames(agentName);
        file = new DatabaseFile(login);
        lock = new AgentLock(file.path(), agentName);
        LogTables logTables = new LogTables(names, maxBacklog);
        installer = new Installer(file, names, logTables, unfitKeys);
        log = new ChangeLog(file, names, logTables);
        descriptions = new Descriptions(names, unfitKeys);
        try {
            file.read(Schema::version);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public List<TableName> tables() {
        return file.read(connection -> new Schema(connection).tables());
    }

    @Override
    public String installScript(List<TableName> tables) {
        return Installer.script(installer.planInstall(tables));
    }

    @Override
    public void install(List<TableName> tables) {
        installer.install(tables);
    }

    @Override
    public String uninstallScript(List<TableName> tables) {
        return Installer.script(installer.planUninstall(tables));
    }

    @Override
    public void uninstall(List<TableName> tables) {
        installer.uninstall(tables);
        if (tables.isEmpty()) {
            lock.erase();
        }
    }

    @Override
    public List<TableName> installed() {
        return file.read(connection -> {
            Captures captures = new Captures(connection, names);
            return captures.schema().tables().stream()
                    .filter(table -> !captures.numbersOn(table).isEmpty())
                    .toList();
        });
    }

    @Override
    public boolean resume(byte[] mark) {
        takeOver();
        return log.resume(mark);
    }

    @Override
    public String whyNotAt(byte[] mark) {
        return log.hasDropped(mark) ? Fingerprint.Aspect.BACKLOG.cause() : Source.super.whyNotAt(mark);
    }

    @Override
    public byte[] restart() {
        takeOver();
        return log.restart().toBytes();
    }

    @Override
    public boolean hasChanges() {
        return log.hasChanges();
    }

    @Override
    public Step open(List<TableName> captured, Set<TableName> toRead) {
        Connection connection = file.explained(file::borrow);
        try {
            return file.explained(() -> new SqliteStep(connection, names, log, descriptions, captured));
        } catch (RuntimeException e) {
            Sql.run(connection::close);
            throw e;
        }
    }

    @Override
    public void purge(boolean leaving) {
        log.purge(leaving);
    }

    @Override
    public void close() {
        file.close();
        lock.close();
    }

    private void takeOver() {
        lock.acquire();
        descriptions.forget();
    }
}
