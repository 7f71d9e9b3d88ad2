package io.millrace.agent.source.postgresql;

import io.millrace.agent.source.UnreadableException;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.List;

/** Names the right that the agent's login lacks. */
final class Rights {
    static final String DENIED = "42501";
    static final String ASK_A_DBA = "Have a DBA run the script that `millrace install --print` shows";

    private Rights() {}

    static void requireReadable(Connection connection, Server server, List<TableName> tables) {
        String query = SqlText.TAG + """
                SELECT place, has_schema_privilege(namespace.oid, 'USAGE'), has_table_privilege(class.oid, 'SELECT'),
                    row_security_active(class.oid)
                FROM unnest(?::text[], ?::text[]) WITH ORDINALITY AS wanted (schema, name, place)
                JOIN pg_namespace AS namespace ON nspname = wanted.schema::name
                JOIN pg_class AS class ON relnamespace = namespace.oid AND relname = wanted.name::name
                ORDER BY place""";
        record Access(TableName table, boolean usage, boolean select, boolean filtered) {}
        String login = Sql.quote(server.login());
        for (Access access : Sql.query(
                connection,
                query,
                row -> new Access(
                        tables.get(row.getInt(1) - 1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)),
                tables.stream().map(TableName::schema).toArray(String[]::new),
                tables.stream().map(TableName::name).toArray(String[]::new))) {
            TableName table = access.table();
            if (!access.usage() || !access.select()) {
                throw new UserException(
                        "Cannot read table " + table + ": permission denied for " + server.login() + ".",
                        "As its owner, run: "
                                + grantReading(table, server).replace('\n', ' ').strip());
            }
            if (access.filtered()) {
                throw new UserException(
                        "Cannot read table " + table + ": row security would hide rows from " + server.login() + ".",
                        "Have a DBA run ALTER ROLE " + login + " BYPASSRLS, or set capture: none for the table.");
            }
        }
    }

    /** Ends the transaction in which reading a table was denied, and finds out why. */
    static UnreadableException unreadable(
            Connection connection, Server server, TableName table, DatabaseException denial) {
        Sql.run(connection::rollback);
        try {
            requireReadable(connection, server, List.of(table));
        } catch (UserException e) {
            return new UnreadableException(table, e);
        }
        return new UnreadableException(
                table,
                new UserException(
                        "Cannot read table " + table + ": " + denial.getMessage() + ".",
                        "GRANT USAGE to " + Sql.quote(server.login()) + " on the schemas that hold its key's types.",
                        denial));
    }

    static void requireOwner(Connection connection, Server server, Description table) {
        String query = SqlText.TAG
                + "SELECT relowner::regrole FROM pg_class WHERE oid = ?::int8::oid AND NOT pg_has_role(relowner, 'USAGE')";
        List<String> owner = Sql.query(
                connection, query, row -> row.getString(1), table.root().id());
        if (!owner.isEmpty()) {
            throw new UserException(
                    "Cannot install capture on table " + table.name() + ": " + server.login() + " does not own it.",
                    ASK_A_DBA + ", or GRANT " + owner.get(0) + " TO " + Sql.quote(server.login()) + ".");
        }
    }

    static String grantReading(TableName table, Server server) {
        return "GRANT USAGE ON SCHEMA %s TO %s;\nGRANT SELECT ON %s TO %2$s;\n"
                .formatted(
                        Sql.quote(table.schema()),
                        Sql.quote(server.login()),
                        SqlText.qualified(table.schema(), table.name()));
    }
}
