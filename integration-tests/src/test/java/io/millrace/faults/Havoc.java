package io.millrace.faults;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.millrace.testing.PostgresServer;
import io.millrace.testing.Relay;
import io.millrace.testing.TestDatabase;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** The faults of a soak. Each is over when it returns, though what it hit may still be recovering. */
final class Havoc {
    private static final int LONGEST_FREEZE_MILLIS = 4000;

    @FunctionalInterface
    private interface Fault {
        void strike() throws Exception;
    }

    final Multiset<String> struck = TreeMultiset.create();

    private final Map<String, Fault> faults = new LinkedHashMap<>();
    private final Set<String> killingServices = new HashSet<>();
    private final Deque<String> due = new ArrayDeque<>();
    private final Random random;

    Havoc(Random random) {
        this.random = random;
    }

    Havoc on(Victim service) {
        killingServices.add("kill " + service);
        faults.put("kill " + service, service::killAndRestart);
        faults.put("freeze " + service, () -> freeze(service::signal));
        return this;
    }

    Havoc on(String name, PostgresServer server, TestDatabase database) {
        faults.put("kill " + name, () -> {
            server.kill();
            server.startAgain();
        });
        faults.put("freeze " + name, () -> freeze(server::signal));
        faults.put(
                "cut from " + name,
                () -> database.asSuperuser()
                        .execute(
                                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'millrace%'"));
        return this;
    }

    Havoc on(Relay stream) {
        faults.put("cut the stream", stream::cut);
        return this;
    }

    Havoc on(Migrations migrations) {
        faults.put("migrate", migrations::runOne);
        return this;
    }

    /** Strikes with each fault once, in a random order, and then again. Sparing the services lets their memory be watched. */
    void strike(boolean sparingServices) throws Exception {
        String name;
        do {
            if (due.isEmpty()) {
                List<String> round = new ArrayList<>(faults.keySet());
                round.addAll(List.of("migrate", "migrate"));
                Collections.shuffle(round, random);
                due.addAll(round);
            }
            name = due.remove();
        } while (sparingServices && killingServices.contains(name));
        System.err.println(Instant.now() + " " + name);
        faults.get(name).strike();
        struck.add(name);
    }

    boolean hasStruckWithAll() {
        return struck.containsAll(faults.keySet());
    }

    private void freeze(Consumer<String> signal) throws InterruptedException {
        signal.accept("STOP");
        try {
            Thread.sleep(random.nextInt(LONGEST_FREEZE_MILLIS));
        } finally {
            signal.accept("CONT");
        }
    }
}
