package io.millrace.installer;

import io.millrace.installer.command.Millrace;
import io.millrace.installer.console.Console;
import io.millrace.installer.console.LastingLogManager;
import io.millrace.installer.service.Shutdown;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.manager", LastingLogManager.class.getName());
        Shutdown shutdown = Shutdown.watch();
        shutdown.exit(Millrace.run(arguments, Console.standard(), shutdown));
    }
}
