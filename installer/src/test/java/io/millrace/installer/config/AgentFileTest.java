package io.millrace.installer.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.agent.AgentConfig;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import io.millrace.proto.jdbc.Login;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentFileTest {
    private static final String HEAD = "name: shop\nsource: {url: 'jdbc:sqlite:shop.db'}\n";
    private static final String SERVER = "name: shop\nsource:\n  url: jdbc:postgresql://localhost/shop\n";

    @TempDir
    Path folder;

    @Test
    void twoLinesGetEveryDefault() throws IOException {
        AgentFile file = read(HEAD);
        assertThat(file.config().source().url()).isEqualTo("jdbc:sqlite:" + folder.resolve("shop.db"));
        assertThat(file.config().tables()).isEmpty();
        assertThat(file.config().maxBuffer()).isEqualTo(20L << 30);
        assertThat(file.collectors()).isEmpty();
        assertThat(file.admin()).isEqualTo(Address.FREE_LOOPBACK);
    }

    @Test
    void tablesKeepTheirOrderAndLines() throws IOException {
        AgentFile file = read(HEAD + """
                tables:
                  "*": {}
                  tmp_*: &skip {capture: none}
                  no:
                  log: *skip
                  audit: {<<: *skip}
                collector: [dw.example.com, '[::1]:9']
                max_buffer: 1.5 mb
                """);
        assertThat(file.config().tables())
                .containsExactly(
                        new AgentConfig.TableRule("*", AgentConfig.Capture.TRIGGER, "agent.yaml line 4"),
                        new AgentConfig.TableRule("tmp_*", AgentConfig.Capture.NONE, "agent.yaml line 5"),
                        new AgentConfig.TableRule("no", AgentConfig.Capture.TRIGGER, "agent.yaml line 6"),
                        new AgentConfig.TableRule("log", AgentConfig.Capture.NONE, "agent.yaml line 7"),
                        new AgentConfig.TableRule("audit", AgentConfig.Capture.NONE, "agent.yaml line 8"));
        assertThat(file.collectors()).containsExactly(new Address("dw.example.com", 7441), new Address("::1", 9));
        assertThat(file.config().maxBuffer()).isEqualTo(3 << 19);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0123", "no", "1e3", "null", "0x1F", "2024-01-01", "a$b", "pä,ß}"})
    void aPasswordStaysAsTyped(String password) throws IOException {
        assertThat(read(SERVER + "  password: " + password)
                        .config()
                        .source()
                        .password()
                        .get())
                .contains(password);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ${SET}             | a: #b, ${c}
            x${SET:-other}     | xa: #b, ${c}
            ${UNSET:-a,b}      | a,b
            ${EMPTY:-fallback} | fallback
            x${EMPTY}          | x
            $${SET}            | ${SET}
            """)
    void variablesWorkInsideBracesAndAreNeverParsed(String written, String password) throws IOException {
        AgentFile file = read("name: shop\nsource: {url: 'jdbc:postgresql:shop', password: " + written + "}");
        assertThat(file.config().source().password().get()).contains(password);
    }

    @Test
    void aPasswordFileIsReadAgainEachTime() throws IOException {
        Files.writeString(folder.resolve("secret"), "first \r\n");
        Login login = read(SERVER + "  password_file: secret").config().source();
        assertThat(login.password().get()).contains("first ");
        Files.writeString(folder.resolve("secret"), "second");
        assertThat(login.password().get()).contains("second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void windowsFilesReadTheSame(String encoding) throws IOException {
        Files.writeString(
                folder.resolve("agent.yaml"),
                "\uFEFF" + (SERVER + "  password: pä\n").replace("\n", "\r\n"),
                Charset.forName(encoding));
        assertThat(new Folder(folder, Map.of())
                        .agent()
                        .config()
                        .source()
                        .password()
                        .get())
                .contains("pä");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tabels: {t: {}}                   | Did you mean tables?
            tables: {t: {exclud: [a]}}        | Did you mean exclude?
            name: other                       | already set on line 1
            tables: [a, b]                    | where a mapping belongs
            tables: {}                        | names no table
            tables: {t: {capture: triger}}    | Did you mean trigger?
            tables: {t: {capture: cursor}}    | not available in this release
            tables: {t: {exclude: [a]}}       | not available in this release
            max_backlog: 10KB                 | 1MB or more
            hash_key: x                       | not available in this release
            tables: {*: {}}                   | begins with *
            max_buffer: 20                    | with its unit
            max_buffer: [1GB]                 | where one value belongs
            collector: 7441                   | host:port
            collector: dw:70000               | 65535
            collector: ${UNSET}               | UNSET is not set
            collector: ${UNSET                | not well formed
            collector:                        | has no value
            """)
    void aMistakeIsRefusedWithItsLineAndFix(String line, String words) {
        assertThatThrownBy(() -> read(HEAD + line))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("agent.yaml line 3", words);
    }

    @Test
    void aTabIsNamed() {
        assertThatThrownBy(() -> read(SERVER + "\tuser: a")).hasMessageContainingAll("line 4", "not tabs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Shop",
                "1shop",
                "my-shop",
                "millrace",
                "pg_catalog",
                "star",
                "a2345678901234567890123456789012345678901"
            })
    void aNameThatCannotBeASchemaIsRefused(String name) throws IOException {
        Files.writeString(folder.resolve("collector.yaml"), "warehouse: {schema: star, password: '${UNSET}'}");
        assertThatThrownBy(() -> read(HEAD.replace("name: shop", "name: " + name)))
                .hasMessageStartingWith("Invalid name in agent.yaml line 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  password: *hunter2",
                "  password: !hunter2",
                "  password: &hunter2",
                "  password: #hunter2",
                "  password: 'hunter2",
                "  password: @hunter2",
                "  password: hunter2: x",
                "  password:hunter2",
                "  password: {hunter2}",
                "  password: [hunter2]",
                "  password: \"\\xhunter2\"",
                "  password: ${hunter2",
                "  pasword: hunter2",
                "  password: hunter2\n  password: hunter2",
                "source: {url: 'jdbc:postgresql:shop', password: a,hunter2}",
                "source: {url: 'jdbc:postgresql:shop', password:hunter2}",
                "source: {url: 'jdbc:mysql://u:hunter2@h/d'}",
                "source: {url: 'postgres://u:%hunter2@h/d'}",
                "source: {url: 'postgres://u:hunter2/x@h/d'}",
                "source: postgres://u:hunter2@h/d"
            })
    void noErrorShowsAPassword(String line) {
        assertThatThrownBy(() -> read((line.startsWith(" ") ? SERVER : "name: shop\n") + line))
                .isInstanceOf(UserException.class)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    private AgentFile read(String text) throws IOException {
        Files.writeString(folder.resolve("agent.yaml"), text);
        return new Folder(folder, Map.of("SET", "a: #b, ${c}", "EMPTY", "")).agent();
    }
}
