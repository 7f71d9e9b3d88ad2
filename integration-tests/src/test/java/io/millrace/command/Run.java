package io.millrace.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** One run of bin/millrace. Closing it kills it. */
final class Run implements AutoCloseable {
    /** Long enough for the launcher to build first. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final Duration POLL = Duration.ofMillis(20);

    private final Process process;
    private final Path out;
    private final Path errors;

    Run(ProcessBuilder command, Path logs) throws IOException {
        out = Files.createTempFile(logs, "out", ".log");
        errors = Files.createTempFile(logs, "errors", ".log");
        process = command.redirectOutput(out.toFile())
                .redirectError(errors.toFile())
                .start();
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String errors() throws IOException {
        return Files.readString(errors);
    }

    Run exits(int status) throws Exception {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("ended; it said: %s", errors())
                .isTrue();
        assertThat(process.exitValue())
                .as("exit status; it said: %s%s", out(), errors())
                .isEqualTo(status);
        assertThat(errors()).doesNotContain("\tat ");
        return this;
    }

    /** Waits for these words on either stream. */
    Run says(String words) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (process.isAlive() && Instant.now().isBefore(deadline) && !(out() + errors()).contains(words)) {
            Thread.sleep(POLL.toMillis());
        }
        assertThat(out() + errors()).contains(words);
        return this;
    }

    /** Sends SIGTERM. */
    Run stop() {
        process.destroy();
        return this;
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
