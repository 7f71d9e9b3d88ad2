package io.millrace.source;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.util.List;

class PostgresSourceTest extends SourceContract {
    @Override
    protected TestDatabase newDatabase() {
        return PostgresServer.shared().newDatabase();
    }

    @Override
    protected Source newSource(String agentName, TestDatabase on) {
        return new PostgresSource(agentName, on.login(), SourceFixture.MAX_BACKLOG);
    }

    @Override
    protected List<TypeCase> typeCases() {
        return PostgresTypesTest.samples()
                .filter(sample -> !sample.sqlType().startsWith("public.")
                        && !sample.sqlType().equals("regclass"))
                .map(sample -> new TypeCase(sample.sqlType(), sample.type().kind(), sample.cellsByLiteral()))
                .toList();
    }

    @Override
    protected List<String> objects() {
        return database.rows("""
                SELECT nspname FROM pg_namespace
                UNION ALL SELECT relname FROM pg_class WHERE oid >= 16384
                UNION ALL SELECT proname FROM pg_proc WHERE oid >= 16384
                UNION ALL SELECT tgname FROM pg_trigger
                ORDER BY 1""");
    }

    /** Other databases share the server's transaction ids, so this is the version of every row that capture could write. */
    @Override
    protected Object writeStamp() {
        return database.rows("""
                SELECT xmin::text FROM pg_class WHERE oid >= 16384
                UNION ALL SELECT xmin::text FROM pg_namespace
                UNION ALL SELECT xmin::text FROM pg_proc WHERE oid >= 16384
                UNION ALL SELECT xmin::text FROM pg_trigger
                UNION ALL SELECT xmin::text FROM millrace_shop.changes
                UNION ALL SELECT xmin::text FROM millrace_shop.position
                ORDER BY 1""");
    }

    @Override
    protected void withoutTriggers(String table, String writes) {
        database.execute(
                "ALTER TABLE %s DISABLE TRIGGER millrace_shop; %s; ALTER TABLE %1$s ENABLE ALWAYS TRIGGER millrace_shop"
                        .formatted(table, writes));
    }
}
