package io.millrace.command;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.source.SourceFixture;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Records what this release stores, for {@link StoredFormatsTest}. Run it before a format changes, and keep every earlier
 * recording: {@code integration-tests/run-main io.millrace.command.Recording NAME}.
 */
public final class Recording {
    static final Path FOLDER = Path.of("src/test/recordings");
    static final String WAREHOUSE_DUMP = "warehouse.sql";

    private static final String SHOP = """
            CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE sale (id INTEGER PRIMARY KEY, item_id INTEGER, amount INTEGER);
            CREATE TABLE note (words TEXT);
            INSERT INTO item VALUES (1, 'loaded');
            INSERT INTO note VALUES ('twice'), ('twice')""";

    private static final String MODELS = """
            warehouse: {url: '${WAREHOUSE:-jdbc:duckdb:warehouse.duckdb}'}
            rules: {shop.sale: {positive: {check: amount > 0, else: quarantine}}}
            models:
              dim_item: {kind: dimension, from: shop.item}
              fact_sale: {kind: fact, from: shop.sale, keys: {item_key: {dimension: dim_item, by: item_id}}, columns: [amount]}
              by_item: {kind: summary, from: fact_sale, group: [item_key], columns: {total: sum(amount)}}
            """;

    /** What a process leaves that is no part of any format. */
    private static final Pattern PASSING = Pattern.compile("LOG.*|LOCK|OPTIONS.*|.*\\.(so|lock|address)|.*-shm");

    private final Path folder = Files.createTempDirectory("millrace-recording");
    private final Path logs = Files.createTempDirectory("millrace-recording");
    private final Map<String, String> environment = new HashMap<>();

    private Recording() throws IOException {}

    public static void main(String[] arguments) throws Exception {
        Path target = Files.createDirectories(FOLDER.resolve(arguments[0]));
        Recording duckDb = new Recording();
        duckDb.fill(TestDatabase.duckdb(duckDb.folder.resolve("warehouse.duckdb")));
        duckDb.pack(target.resolve("duckdb.zip"));

        Recording postgres = new Recording();
        TestDatabase warehouse = PostgresServer.shared().newDatabase();
        postgres.environment.put("WAREHOUSE", urlWithLogin(warehouse));
        postgres.fill(warehouse);
        Files.writeString(postgres.folder.resolve(WAREHOUSE_DUMP), dump(warehouse));
        postgres.pack(target.resolve("postgresql.zip"));

        TestDatabase source = PostgresServer.shared().newDatabase();
        source.execute(SHOP);
        try (Source capture = new PostgresSource("shop", source.login(), SourceFixture.MAX_BACKLOG)) {
            capture.install(capture.tables());
        }
        source.execute("UPDATE item SET name = 'logged'");
        Files.writeString(target.resolve("source.sql"), dump(source));
    }

    static String urlWithLogin(TestDatabase database) {
        return database.url() + "?user=" + database.user() + "&password=" + database.password();
    }

    /** Leaves a version of the item in each place where one can wait: the warehouse's parking, the buffer and the log. */
    private void fill(TestDatabase warehouse) throws Exception {
        TestDatabase shop = TestDatabase.sqlite(folder.resolve("shop.db"));
        Files.writeString(folder.resolve("agent.yaml"), CommandFixture.SQLITE_SHOP);
        Files.writeString(folder.resolve("collector.yaml"), "listen: localhost:0\n" + MODELS);
        shop.execute(SHOP);
        start("enroll", "shop").exits(0);
        start("sync").exits(0);
        shop.execute("INSERT INTO sale VALUES (1, 1, 5), (2, 1, -1), (3, 1, 'n/a')");
        warehouse.execute("ALTER TABLE shop.item RENAME TO hidden");
        shop.execute("UPDATE item SET name = 'parked'");
        start("sync").exits(1);
        start("pause").exits(0);
        warehouse.execute("ALTER TABLE shop.hidden RENAME TO item");
        shop.execute("UPDATE item SET name = 'buffered'");
        Run follower = start("sync", "--follow").says("Following");
        follower.stop().exits(0);
        shop.execute("UPDATE item SET name = 'logged'; INSERT INTO sale VALUES (4, 1, 7)");
    }

    private Run start(String... arguments) throws IOException {
        ProcessBuilder command = Run.millrace(folder, arguments);
        command.environment().putAll(environment);
        return new Run(command, logs);
    }

    private void pack(Path zip) throws IOException {
        try (FileSystem packed = FileSystems.newFileSystem(zip, Map.of("create", "true"));
                Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!PASSING.matcher(file.getFileName().toString()).matches()) {
                    Path entry = packed.getPath("/" + folder.relativize(file));
                    Files.createDirectories(entry.getParent());
                    Files.copy(file, entry);
                }
            }
        }
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    /** Without the lines that only the dumping version's own psql knows. */
    private static String dump(TestDatabase database) {
        return database.run("pg_dump", "--no-owner")
                .replaceAll("(?m)^(\\\\(un)?restrict |-- Dumped |SET transaction_timeout).*\n", "");
    }
}
