package io.millrace.installer.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

/** Results go to standard output; progress, logs and errors go to standard error. Both are UTF-8. */
public final class Console {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String ERASE_SCREEN = "\033[H\033[2J";

    private final PrintWriter out;
    private final PrintWriter errors;
    private final boolean terminal;
    private boolean progressShown;

    public Console(PrintWriter out, PrintWriter errors, boolean terminal) {
        this.out = out;
        this.errors = errors;
        this.terminal = terminal;
    }

    /** The launcher says whether both streams are a terminal, which Java cannot tell. */
    public static Console standard() {
        return new Console(
                writer(FileDescriptor.out), writer(FileDescriptor.err), Boolean.getBoolean("millrace.terminal"));
    }

    public boolean isTerminal() {
        return terminal;
    }

    /** Standard output, buffered. */
    public PrintWriter out() {
        return out;
    }

    public synchronized void say(String line) {
        endProgress();
        out.println(line);
        out.flush();
    }

    public synchronized void note(String line) {
        endProgress();
        out.flush();
        errors.println(line);
        errors.flush();
    }

    /** On a terminal, the next thing printed replaces this line. */
    synchronized void progress(String line) {
        if (!terminal) {
            note(line);
            return;
        }
        errors.print(ERASE_LINE + line);
        errors.flush();
        progressShown = true;
    }

    /** Clears a terminal for the next report. */
    public void newScreen() {
        if (terminal) {
            out.print(ERASE_SCREEN);
        }
    }

    private void endProgress() {
        if (progressShown) {
            errors.print(ERASE_LINE);
            errors.flush();
            progressShown = false;
        }
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
    }
}
