package io.millrace.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One run of bin/millrace. Closing it kills it. */
public final class Run implements AutoCloseable {
    public static final Path LAUNCHER =
            Path.of("../bin/millrace").toAbsolutePath().normalize();

    /** Long enough for the launcher to build first. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final Duration POLL = Duration.ofMillis(20);

    private final Process process;
    private final Path out;
    private final Path errors;

    public Run(ProcessBuilder command, Path logs) throws IOException {
        out = Files.createTempFile(logs, "out", ".log");
        errors = Files.createTempFile(logs, "errors", ".log");
        process = command.redirectOutput(out.toFile())
                .redirectError(errors.toFile())
                .start();
    }

    public static ProcessBuilder millrace(Path folder, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(LAUNCHER.toString(), "-C", folder.toString());
        command.command().addAll(List.of(arguments));
        return command;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** A size from the kernel's status of the process, such as VmRSS. Empty where there is no such thing. */
    public Optional<Double> megabytes(String field) throws IOException {
        Path status = Path.of("/proc/" + process.pid(), "status");
        if (!Files.exists(status)) {
            return Optional.empty();
        }
        return Files.readAllLines(status).stream()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                .findFirst();
    }

    public void requireRunning() {
        if (!process.isAlive()) {
            try {
                throw new AssertionError("It ended with status " + process.exitValue() + "; it said: " + errors());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public String out() throws IOException {
        return Files.readString(out);
    }

    public String errors() throws IOException {
        return Files.readString(errors);
    }

    public Run exits(int status) throws Exception {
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
    public Run says(String words) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (process.isAlive() && Instant.now().isBefore(deadline) && !(out() + errors()).contains(words)) {
            Thread.sleep(POLL.toMillis());
        }
        assertThat(out() + errors()).contains(words);
        return this;
    }

    /** Sends SIGTERM. */
    public Run stop() {
        process.destroy();
        return this;
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    /** Sends a signal by its name, such as STOP or CONT. */
    public void signal(String name) {
        Programs.signal(name, List.of(process()));
    }
}
