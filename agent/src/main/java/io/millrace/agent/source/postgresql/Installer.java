package io.millrace.agent.source.postgresql;

import static java.util.stream.Collectors.toSet;

import io.millrace.agent.source.postgresql.Description.Relation;
import io.millrace.agent.source.postgresql.InstallPlan.Action;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Lists tables, and adds or removes their capture, on one borrowed connection. */
final class Installer {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);

    private record Listed(TableName name, boolean partition, boolean installed) {}

    private final Connection connection;
    private final SqlText sql;
    private final Server server;
    private final Catalog catalog;
    private final InstallPlan plan;

    Installer(Connection connection, SqlText sql) {
        this.connection = connection;
        this.sql = sql;
        Sql.update(connection, SqlText.TAG + "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        this.server = Server.of(connection, sql);
        this.catalog = new Catalog(connection, sql, server);
        this.plan = new InstallPlan(sql, server);
    }

    List<TableName> tables() {
        return list(table -> !table.partition());
    }

    List<TableName> installed() {
        return list(Listed::installed);
    }

    String installScript(List<TableName> names) {
        Installation installation = Installation.read(connection, sql);
        List<Description> tables = capturable(names);
        List<Action> actions = new ArrayList<>(plan.install(installation, tables));
        actions.add(plan.grantToAgent(tables));
        String warning = installation.hasTables() || installation.subscribedPublication() == null
                ? ""
                : "-- WARNING: a FOR ALL TABLES publication has a subscriber. Create the two tables there first, or it halts.\n\n";
        return warning + InstallPlan.script(actions);
    }

    /** Whether all that the tables share is in place. */
    boolean isSetUp() {
        Installation installation = Installation.read(connection, sql);
        return installation.usable() && plan.install(installation, List.of()).isEmpty();
    }

    void install(List<TableName> names) {
        Installation installation = Installation.read(connection, sql);
        installation.requireSafeToCreate();
        installation.requireUsable(sql, server);
        List<Description> tables = capturable(names);
        Rights.requireReadable(connection, server, names);
        // Before anything is created, so that a DBA's script does not find a schema that is the agent's.
        tables.stream()
                .filter(table -> !table.recording())
                .forEach(table -> Rights.requireOwner(connection, server, table));
        run(plan.install(installation, tables), Rights.ASK_A_DBA);
    }

    String uninstallScript(List<TableName> names) {
        return InstallPlan.script(removal(names));
    }

    void uninstall(List<TableName> names) {
        run(removal(names), "Have a DBA run the script that `millrace uninstall --print` shows");
    }

    /** A partition with a trigger of its own may also be listed under its parent; dropping that twice does no harm. */
    private List<Action> removal(List<TableName> names) {
        return plan.uninstall(
                descriptions(catalog.readWithPartitions(names.isEmpty() ? installed() : names)), names.isEmpty());
    }

    private List<Description> capturable(List<TableName> names) {
        List<Description> tables = descriptions(catalog.read(names));
        Set<TableName> found = tables.stream().map(Description::name).collect(toSet());
        for (TableName name : names) {
            if (!found.contains(name)) {
                throw new UserException(
                        "Cannot capture table " + name + ": database " + server.database() + " has no such table.",
                        "Check its name under tables in agent.yaml.");
            }
        }
        for (Description table : tables) {
            if (table.relations().stream().anyMatch(Relation::foreign)) {
                throw new UserException(
                        "Cannot capture table " + table.name()
                                + ": it has a foreign partition, whose changes fire no trigger here.",
                        "Set capture: none for it, and capture the rows on the server that holds them.");
            }
        }
        return tables;
    }

    private static List<Description> descriptions(Map<TableName, Catalog.Entry> entries) {
        return entries.values().stream().map(Catalog.Entry::description).toList();
    }

    private List<TableName> list(Predicate<Listed> filter) {
        return Sql.query(
                        connection,
                        sql.query("tables"),
                        row -> new Listed(
                                new TableName(
                                        row.getString("nspname"),
                                        row.getString("relname"),
                                        row.getBoolean("in_default_schema")),
                                row.getBoolean("relispartition"),
                                row.getBoolean("installed")))
                .stream()
                .filter(filter)
                .map(Listed::name)
                .toList();
    }

    private void run(List<Action> actions, String otherwise) {
        Sql.run(connection::rollback);
        for (Action action : actions) {
            server.requirePrimary();
            try {
                Patience.retry(connection, LOCK_PATIENCE, action.purpose(), () -> {
                    // With its commit, so that writers never wait for an agent that freezes just now.
                    Sql.update(connection, SqlText.TAG + action.sql() + "COMMIT");
                    return action;
                });
            } catch (DatabaseException e) {
                if (e.state().equals(Rights.DENIED)) {
                    throw new UserException(
                            "Cannot " + action.purpose() + ": " + e.getMessage() + ".",
                            otherwise + ", or " + action.need() + ".",
                            e);
                }
                throw e;
            }
        }
    }
}
