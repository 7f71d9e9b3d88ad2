package io.millrace.source.sqlite;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.sqlite.SqliteSource;
import io.millrace.source.SourceContract;
import io.millrace.source.SourceFixture;
import io.millrace.source.TypeCase;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

class SqliteSourceTest extends SourceContract {
    @TempDir
    Path folder;

    private Connection watcher;

    @Override
    protected TestDatabase newDatabase() {
        TestDatabase file = TestDatabase.sqlite(folder.resolve("shop.db"));
        file.execute("PRAGMA journal_mode = WAL");
        watcher = closedAfterwards(file.connect());
        return file;
    }

    @Override
    protected Source newSource(String agentName, TestDatabase on) {
        return new SqliteSource(agentName, on.login(), SourceFixture.MAX_BACKLOG);
    }

    @Override
    protected Set<Ability> lacks() {
        return Set.of(Ability.CONCURRENT_WRITERS, Ability.TRANSACTION_IDS, Ability.STORED_MARK);
    }

    @Override
    protected List<TypeCase> typeCases() {
        return SqliteTypeCases.ALL;
    }

    @Override
    protected List<String> objects() {
        return database.rows("SELECT type, name, sql FROM sqlite_master ORDER BY name");
    }

    @Override
    protected Object writeStamp() {
        return TestDatabase.rows(watcher, "PRAGMA data_version");
    }

    @Override
    protected void withoutTriggers(String table, String writes) {
        String triggers = " FROM sqlite_master WHERE type = 'trigger' AND tbl_name = '" + table + "' ORDER BY rowid";
        List<String> drops = database.rows("SELECT 'DROP TRIGGER ' || name || ';'" + triggers);
        List<String> creates = database.rows("SELECT sql || ';'" + triggers);
        database.execute(String.join("", drops) + writes + ";" + String.join("", creates));
    }
}
