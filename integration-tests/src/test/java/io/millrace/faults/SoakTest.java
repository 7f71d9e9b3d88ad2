package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.testing.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The shortest soak: it goes on only until every kind of fault has struck. {@code bin/soak} runs longer ones. */
class SoakTest {
    @Test
    void everyKindOfFaultLosesRepeatsAndTearsNothing(
            @TempDir Path folder, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path logs) throws Exception {
        assumeTrue(PostgresServer.canStartLocal(), "it kills servers, which takes PostgreSQL's own binaries");
        assertThat(new Soak(Duration.ofSeconds(30), folder, logs).run()).isEmpty();
    }
}
