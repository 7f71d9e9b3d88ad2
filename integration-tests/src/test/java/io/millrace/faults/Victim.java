package io.millrace.faults;

import io.millrace.testing.Deployment;
import io.millrace.testing.Run;
import java.io.IOException;

/** A service that is started again whenever it is killed. */
final class Victim {
    private final Deployment deployment;
    private final String command;
    private final String ready;
    private Run run;

    Victim(Deployment deployment, String command, String ready) throws IOException {
        this.deployment = deployment;
        this.command = command;
        this.ready = ready;
        start();
    }

    void awaitReady() throws Exception {
        run.says(ready);
    }

    void requireRunning() {
        run.requireRunning();
    }

    void signal(String name) {
        run.signal(name);
    }

    double residentMegabytes() throws IOException {
        return run.megabytes("VmRSS").orElse(0.0);
    }

    /** Sends SIGKILL. */
    void killAndRestart() throws IOException {
        requireRunning();
        run.kill();
        start();
    }

    @Override
    public String toString() {
        return command;
    }

    private void start() throws IOException {
        run = deployment.start(KillTest.QUICK_START, command);
    }
}
