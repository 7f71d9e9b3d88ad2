package io.millrace.command;

import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/millrace as a user would, in folders of the test's own, and kills whatever a test leaves running. */
abstract class CommandFixture {
    static final String SQLITE_SHOP = "name: shop\nsource: {url: 'jdbc:sqlite:shop.db'}\n";

    private final List<Run> runs = new ArrayList<>();

    @TempDir
    Path home;

    /** What the commands take for the system's temporary folder. */
    @TempDir
    Path temporary;

    @TempDir
    Path logs;

    @AfterEach
    void killWhatIsLeft() {
        runs.forEach(Run::close);
    }

    Run millrace(Path folder, String... arguments) throws IOException {
        return start(Run.millrace(folder, arguments));
    }

    Run start(ProcessBuilder command) throws IOException {
        command.environment().put("TMPDIR", temporary.toString());
        command.environment().put("MILLRACE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Run run = new Run(command, logs);
        runs.add(run);
        return run;
    }

    /** Writes an agent.yaml, and a SQLite shop with two items. */
    static TestDatabase shop(Path folder, String moreConfig) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve("agent.yaml"), SQLITE_SHOP + moreConfig);
        TestDatabase shop = TestDatabase.sqlite(folder.resolve("shop.db"));
        shop.execute(
                "PRAGMA journal_mode = WAL; CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO item VALUES (1, 'tea'), (2, NULL)");
        return shop;
    }

    static void collector(Path folder, String config) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve("collector.yaml"), config);
    }
}
