package io.millrace.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.postgresql.PostgresSource;
import io.millrace.installer.config.Folder;
import io.millrace.installer.credentials.Credentials;
import io.millrace.proto.endpoint.Identity;
import io.millrace.proto.endpoint.Subjects;
import io.millrace.source.Replica;
import io.millrace.source.SourceFixture;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Run;
import io.millrace.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored opens whole: see {@link Recording}. */
class StoredFormatsTest extends CommandFixture {
    private final Map<String, String> environment = new HashMap<>();

    static Stream<Path> recordings() {
        return Stream.of(Recording.FOLDER.toFile().listFiles())
                .map(File::toPath)
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void aFolderWithADuckDbWarehouseGoesOnWithoutAReload(Path recording) throws Exception {
        unpack(recording.resolve("duckdb.zip"));
        goOn(TestDatabase.duckdb(home.resolve("warehouse.duckdb")));
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void aFolderWithAPostgresWarehouseGoesOnWithoutAReload(Path recording) throws Exception {
        unpack(recording.resolve("postgresql.zip"));
        TestDatabase warehouse = PostgresServer.shared().newDatabase();
        warehouse.psql(home.resolve(Recording.WAREHOUSE_DUMP));
        environment.put("WAREHOUSE", Recording.urlWithLogin(warehouse));
        goOn(warehouse);
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void anEnrolledAgentIsAdmittedUntilItsCertificateEnds(Path recording) throws IOException {
        unpack(recording.resolve("duckdb.zip"));
        Credentials credentials = new Credentials(new Folder(home, Map.of()));
        Identity agent = Credentials.enrolled("shop", home.resolve("shop.pem"));
        assertThat(credentials.server().authority()).isEqualTo(agent.authority());
        assertThat(credentials.admits(agent.certificate()))
                .isEqualTo(agent.certificate().getNotAfter().toInstant().isAfter(Instant.now()));
        assertThat(Subjects.enrolment(
                        Credentials.enrolled("shop", credentials.enroll("shop")).certificate()))
                .isEqualTo(Subjects.enrolment(agent.certificate()));
    }

    /** A restored dump is another source, so its waiting rows are dropped. Its triggers and change table must still serve. */
    @ParameterizedTest
    @MethodSource("recordings")
    void whatWasInstalledInPostgresqlRecordsChangesAsItIs(Path recording) {
        TestDatabase database = PostgresServer.shared().newDatabase();
        database.psql(recording.resolve("source.sql"));
        try (Source source = new PostgresSource("shop", database.login(), SourceFixture.MAX_BACKLOG)) {
            assertThat(source.installScript(source.tables())).doesNotContain("CREATE ");
            Replica replica = new Replica(source, source.tables());
            replica.sync();
            database.execute("INSERT INTO item VALUES (2, 'new')");
            replica.sync();
            assertThat(replica.rows("item")).containsExactlyInAnyOrder("1|logged", "2|new");
        }
    }

    private void goOn(TestDatabase warehouse) throws Exception {
        for (String command : List.of("resume", "verify", "status")) {
            ProcessBuilder builder = Run.millrace(home, command);
            builder.environment().putAll(environment);
            start(builder).exits(0);
        }
        assertThat(warehouse.rows("SELECT detail FROM millrace.events WHERE kind IN ('reload', 'rebuilt')"))
                .isEmpty();
        assertThat(
                        warehouse.rows(
                                "SELECT name, total FROM dw.dim_item LEFT JOIN dw.by_item USING (item_key) WHERE id = 1 ORDER BY item_key"))
                .containsExactly("loaded|5", "parked|NULL", "buffered|NULL", "logged|7");
        assertThat(warehouse.rows(
                        "SELECT row_key FROM millrace.rejects UNION ALL SELECT original FROM millrace.misfits"))
                .containsExactlyInAnyOrder("id=2", "n/a");
    }

    private void unpack(Path zip) throws IOException {
        try (FileSystem packed = FileSystems.newFileSystem(zip);
                Stream<Path> entries = Files.walk(packed.getPath("/"))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                Path file = home.resolve(entry.toString().substring(1));
                Files.createDirectories(file.getParent());
                Files.copy(entry, file);
            }
        }
    }
}
