package io.millrace.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs other programs. */
public final class Programs {
    private Programs() {}

    /** Runs a program to its end, and returns what it printed. If it fails, throws with its error output. */
    public static String run(ProcessBuilder program) {
        try {
            Path errors = Files.createTempFile("millrace-errors", ".txt");
            try {
                Process process = program.redirectError(errors.toFile()).start();
                process.getOutputStream().close();
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                if (process.waitFor() != 0) {
                    throw new IllegalStateException(
                            "Cannot run " + program.command() + ":\n" + output + Files.readString(errors));
                }
                return output;
            } finally {
                Files.delete(errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Sends a signal by its name, such as STOP or CONT. A process that has just ended is no matter. */
    public static void signal(String name, List<ProcessHandle> processes) {
        String pids =
                processes.stream().map(process -> Long.toString(process.pid())).collect(joining(" "));
        run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pids + " 2>/dev/null; true"));
    }

    /** Services would outlive a run that is stopped by a signal. */
    public static void endChildrenAtExit() {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    }
}
