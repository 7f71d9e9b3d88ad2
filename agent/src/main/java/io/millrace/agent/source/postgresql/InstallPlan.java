package io.millrace.agent.source.postgresql;

import static java.util.stream.Collectors.joining;

import io.millrace.agent.source.postgresql.Description.Trigger;
import io.millrace.proto.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The transactions that add or remove capture. Each locks at most one of the application's tables. */
final class InstallPlan {
    /**
     * One transaction.
     *
     * @param purpose what follows "Cannot" if it fails
     * @param need who may run it
     */
    record Action(String purpose, String need, String sql) {}

    private final SqlText sql;
    private final Server server;

    InstallPlan(SqlText sql, Server server) {
        this.sql = sql;
        this.server = server;
    }

    /** Only what is lacking, because replacing a sound trigger would cause a reload. */
    List<Action> install(Installation installation, List<Description> tables) {
        List<Action> actions = new ArrayList<>();
        String shared = (installation.hasTables() ? "" : sql.script("log"))
                + installation.staleRecorders().stream()
                        .map(recorder -> "\n" + sql.script(recorder.function()))
                        .collect(joining());
        if (!shared.isEmpty()) {
            actions.add(new Action(
                    "set up schema " + sql.schema(),
                    "GRANT CREATE ON DATABASE " + Sql.quote(server.database()) + " TO " + Sql.quote(server.login()),
                    installation.hasTables() ? shared : shared + "\n" + sql.script("close")));
        }
        tables.stream()
                .filter(table -> !table.recording())
                .map(this::addTrigger)
                .forEach(actions::add);
        if (!actions.isEmpty() || installation.ownerLacksRights()) {
            actions.add(new Action(
                    "grant rights on schema " + sql.schema(), asOwner("schema"), sql.script("owner_rights")));
        }
        return actions;
    }

    Action grantToAgent(List<Description> tables) {
        return new Action(
                "grant rights to " + server.login(),
                asOwner("schema"),
                sql.script("agent_rights", Map.of("agent", Sql.quote(server.login())))
                        + tables.stream()
                                .map(table -> Rights.grantReading(table.name(), server))
                                .collect(joining()));
    }

    List<Action> uninstall(List<Description> tables, boolean everything) {
        List<Action> actions = new ArrayList<>();
        for (Description table : tables) {
            if (!table.ownTriggers().isEmpty()) {
                actions.add(new Action(
                        "remove capture from table " + table.name(),
                        asOwner("table"),
                        lock(table) + drop(table, table.ownTriggers())));
            }
        }
        if (everything) {
            actions.add(new Action("remove schema " + sql.schema(), asOwner("schema"), sql.script("remove")));
        }
        return actions;
    }

    static String script(List<Action> actions) {
        return actions.stream()
                .map(action -> "BEGIN;\nSET LOCAL search_path = pg_catalog, pg_temp;\n" + action.sql() + "COMMIT;\n")
                .collect(joining("\n"));
    }

    /**
     * A table that was captured alone and then attached as a partition has a trigger too many. A partitioned table's
     * trigger has a name of its own, or that ATTACH would have failed.
     */
    private Action addTrigger(Description table) {
        Description.Relation root = table.root();
        String name = table.ownTriggers().stream()
                .filter(trigger -> trigger.relation() == root.id())
                .map(Trigger::name)
                .findFirst()
                .orElse(root.partitioned() ? sql.schema() + "$" + root.id() : sql.schema());
        List<Trigger> strays = table.ownTriggers().stream()
                .filter(trigger ->
                        trigger.relation() != root.id() || !trigger.name().equals(name))
                .toList();
        String create = sql.script(
                "trigger",
                Map.of(
                        "trigger",
                        Sql.quote(name),
                        "table",
                        root.sqlName(),
                        "function",
                        table.recorder().function(),
                        "argument",
                        root.partitioned() ? "'by_parent'" : ""));
        // The owner's next partition must not fall between the trigger and the right to copy it.
        String rights = root.partitioned() ? sql.script("owner_rights") : "";
        return new Action(
                "install capture on table " + table.name(),
                asOwner("table"),
                lock(table) + drop(table, strays) + create + rights);
    }

    private String lock(Description table) {
        return sql.script("lock", Map.of("table", table.root().target()));
    }

    private static String drop(Description table, List<Trigger> triggers) {
        return triggers.stream()
                .map(trigger -> "DROP TRIGGER IF EXISTS " + Sql.quote(trigger.name()) + " ON "
                        + table.relation(trigger.relation()).sqlName() + ";\n")
                .collect(joining());
    }

    private String asOwner(String object) {
        return "GRANT the role that owns the " + object + " to " + Sql.quote(server.login());
    }
}
