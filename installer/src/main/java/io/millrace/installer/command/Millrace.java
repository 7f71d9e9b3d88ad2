package io.millrace.installer.command;

import com.google.common.base.Throwables;
import io.millrace.installer.config.Folder;
import io.millrace.installer.console.Console;
import io.millrace.installer.console.Logs;
import io.millrace.installer.service.Services;
import io.millrace.installer.service.Shutdown;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that all commands share, and what they work with. */
@Command(
        name = "millrace",
        description = "Keeps a star-schema warehouse current with the databases that feed it.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit status: 0 done; 1 found something wrong; 2 could not run.",
        versionProvider = Version.class)
public final class Millrace {
    private final Console console;
    private final Shutdown shutdown;

    @Option(names = "-C", paramLabel = "DIR", scope = ScopeType.INHERIT, description = "Work in this folder.")
    Path directory = Path.of("");

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Log in detail, with stack traces.")
    boolean debug;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Millrace(Console console, Shutdown shutdown) {
        this.console = console;
        this.shutdown = shutdown;
    }

    /** Returns the exit status. */
    public static int run(String[] arguments, Console console, Shutdown shutdown) {
        Millrace millrace = new Millrace(console, shutdown);
        try {
            return millrace.execute(arguments);
        } catch (CommandLine.ParameterException e) {
            console.note(Failures.usage(e));
        } catch (CommandLine.ExecutionException e) {
            millrace.report(Objects.requireNonNullElse(e.getCause(), e));
        } catch (RuntimeException | Error e) {
            millrace.report(e);
        } finally {
            console.out().flush();
        }
        return Exit.COULD_NOT_RUN;
    }

    Console console() {
        return console;
    }

    Shutdown shutdown() {
        return shutdown;
    }

    Folder folder() {
        return new Folder(directory, System.getenv());
    }

    Services services() {
        return new Services(folder(), console, shutdown);
    }

    private int execute(String[] arguments) {
        CommandLine line = new CommandLine(this)
                .addSubcommand(new DemoCommand(this))
                .addSubcommand(new InitCommand(this))
                .addSubcommand(new SyncCommand(this))
                .addSubcommand(new CollectorCommand(this))
                .addSubcommand(new AgentCommand(this))
                .addSubcommand(new EnrollCommand(this))
                .addSubcommand(new RevokeCommand(this))
                .addSubcommand(new InstallCommand(this))
                .addSubcommand(new UninstallCommand(this))
                .addSubcommand(new StatusCommand(this))
                .addSubcommand(new VerifyCommand(this))
                .addSubcommand(new ResyncCommand(this))
                .addSubcommand(new PauseCommand.Pause(this))
                .addSubcommand(new PauseCommand.Resume(this))
                .addSubcommand(new CommandLine(new QueryCommand(this)).setUnmatchedOptionsArePositionalParams(true))
                .addSubcommand(new PlanCommand(this))
                .addSubcommand(new RebuildCommand(this))
                .addSubcommand(new SequenceCommand(this))
                .setExpandAtFiles(false)
                .setOut(console.out());
        CommandLine.ParseResult parsed = line.parseArgs(arguments);
        if (!parsed.hasSubcommand() && !help && !version) {
            console.note(line.getUsageMessage().stripTrailing());
            return Exit.COULD_NOT_RUN;
        }
        Logs.start(console, debug);
        return new CommandLine.RunLast().execute(parsed);
    }

    private void report(Throwable failure) {
        if (!shutdown.isRequested()) {
            console.note(Failures.describe(failure));
        }
        if (debug) {
            console.note(Throwables.getStackTraceAsString(failure));
        }
    }
}
