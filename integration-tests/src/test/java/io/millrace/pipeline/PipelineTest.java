package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.proto.jdbc.Sql;
import io.millrace.testing.Await;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each test of a subclass a rig from a new PostgreSQL database, once for each warehouse engine. */
@ParameterizedClass
@EnumSource(Engine.class)
abstract class PipelineTest {
    @Parameter
    Engine engine;

    @TempDir
    Path folder;

    Rig rig;

    TestDatabase newSource() {
        return PostgresServer.shared().newDatabase();
    }

    @BeforeEach
    final void makeRig() {
        rig = new Rig(folder, newSource(), engine.newWarehouse(folder));
    }

    @AfterEach
    final void stopRig() {
        rig.close();
    }

    /** Runs each script in a transaction of its own. */
    final void commit(String... scripts) {
        Sql.run(() -> {
            try (Connection connection = rig.source.connect()) {
                for (String script : scripts) {
                    TestDatabase.execute(connection, script);
                }
            }
        });
    }

    final void expect(String query, String... rows) {
        assertThat(rig.rows(query)).containsExactly(rows);
    }

    static void await(String what, BooleanSupplier condition) {
        try {
            Await.until(what, Duration.ofMinutes(1), condition);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    final void expectVerified() {
        assertThat(rig.differences()).isEmpty();
    }
}
