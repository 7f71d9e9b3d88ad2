package io.millrace.installer.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.agent.AgentConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstConfigTest {
    @TempDir
    Path path;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://app:p%2F+${x}@db:5433/Shop-EU?sslmode=require | jdbc:postgresql://db:5433/Shop-EU?sslmode=require | p/+${x} | shop_eu
            postgresql://app:a@b@[::1]/public                        | jdbc:postgresql://[::1]/public                    | a@b     | source_public
            jdbc:postgresql://a,b:1/2024?user=app&password=a%26b     | jdbc:postgresql://a,b:1/2024                      | a&b     | source
            """)
    void aServerReadsBackWithItsPasswordInAPrivateFile(String typed, String url, String password, String name)
            throws IOException {
        FirstConfig.write(path, typed, "dw.duckdb", Optional.empty());
        AgentConfig agent = new Folder(path, Map.of()).agent().config();
        assertThat(agent.name()).isEqualTo(name);
        assertThat(agent.source().url()).isEqualTo(url);
        assertThat(agent.source().user()).isEqualTo("app");
        assertThat(agent.source().password().get()).contains(password);
        assertThat(Files.readString(path.resolve("agent.yaml"))).doesNotContain(password);
        assertThat(Files.getPosixFilePermissions(path.resolve("source.password")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void pathsReadBackRelativeToTheFolder() throws IOException {
        Path shop = Files.createFile(path.resolve("Café #1 ${x}.db"));
        FirstConfig.write(path, "Café #1 ${x}.db", "out/dw.duckdb", Optional.empty());
        Folder folder = new Folder(path, Map.of());
        assertThat(folder.agent().config().name()).isEqualTo("cafe_1_x");
        assertThat(folder.agent().config().source().url()).isEqualTo("jdbc:sqlite:" + shop);
        assertThat(folder.collector().config().warehouse().url())
                .isEqualTo("jdbc:duckdb:" + path.resolve("out/dw.duckdb"));
    }

    @Test
    void nothingIsWrittenIfOneFileExists() throws IOException {
        Path existing = Files.writeString(path.resolve("collector.yaml"), "mine");
        assertThatThrownBy(() -> FirstConfig.write(path, "postgres://a:b@h/d", "dw.duckdb", Optional.empty()))
                .hasMessageContaining("already exists");
        assertThat(path.toFile().list()).containsExactly("collector.yaml");
        assertThat(existing).hasContent("mine");
    }

    @Test
    void aMissingSourceFileIsRefused() {
        assertThatThrownBy(() -> FirstConfig.write(path, "typo.db", "dw.duckdb", Optional.empty()))
                .hasMessageContaining("Cannot find the SQLite database");
    }
}
