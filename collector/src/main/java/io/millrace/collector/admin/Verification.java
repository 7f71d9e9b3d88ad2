package io.millrace.collector.admin;

import static java.util.stream.Collectors.joining;

import io.grpc.Context;
import io.grpc.Status;
import io.millrace.collector.ingest.IngestService;
import io.millrace.collector.ingest.Link;
import io.millrace.collector.mirror.Mirror;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import io.millrace.v1.TableVerdict;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Finds the tables that {@code verify} names, and has each compared. */
final class Verification {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);
    private static final Duration CHECK = Duration.ofMillis(100);

    /** How long an agent may fail to capture before its table is given up. */
    private static final Duration PROBLEM_PATIENCE = Duration.ofSeconds(30);

    private final IngestService ingest;
    private final long startNanos = System.nanoTime();

    Verification(IngestService ingest) {
        this.ingest = ingest;
    }

    static List<Mirror> select(List<Mirror> all, List<String> names) {
        if (all.isEmpty()) {
            throw new UserException("Cannot verify: the warehouse has no tables yet.", "Run millrace sync first.");
        }
        if (names.isEmpty()) {
            return all.stream()
                    .filter(mirror -> mirror.state() != Mirror.State.DEPARTED)
                    .toList();
        }
        return names.stream().map(name -> named(all, name)).distinct().toList();
    }

    TableVerdict verify(Mirror mirror) {
        TableVerdict.Builder verdict = TableVerdict.newBuilder();
        try {
            if (mirror.state() == Mirror.State.DEPARTED) {
                verdict.setProblem(mirror.detail());
            } else {
                verdict.mergeFrom(ask(mirror));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Status.CANCELLED.asRuntimeException();
        }
        return verdict.setTable(mirror.table().toString()).build();
    }

    private TableVerdict ask(Mirror mirror) throws InterruptedException {
        String source = mirror.table().schema();
        Optional<Link> link = ingest.connected(source);
        while (link.isEmpty() && System.nanoTime() - startNanos < CONNECT_PATIENCE.toNanos()) {
            Thread.sleep(CHECK.toMillis());
            link = ingest.connected(source);
        }
        if (link.isEmpty()) {
            return problem("the agent of " + source + " is not connected; start it");
        }
        CompletableFuture<TableVerdict> verdict = link.get().verify(mirror);
        long wellNanos = System.nanoTime();
        while (!Context.current().isCancelled()) {
            try {
                return verdict.get(CHECK.toMillis(), TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            } catch (TimeoutException e) {
                String problem = link.get().agentProblem();
                if (problem.isEmpty()) {
                    wellNanos = System.nanoTime();
                } else if (System.nanoTime() - wellNanos > PROBLEM_PATIENCE.toNanos()) {
                    return problem(problem);
                }
            }
        }
        throw Status.CANCELLED.asRuntimeException();
    }

    private static TableVerdict problem(String problem) {
        return TableVerdict.newBuilder().setProblem(problem).build();
    }

    private static Mirror named(List<Mirror> all, String name) {
        List<Function<Mirror, String>> spellings = List.of(
                mirror -> mirror.table().toString(),
                mirror -> mirror.table().schema() + "." + mirror.shape().name(),
                mirror -> mirror.shape().name().toString(),
                mirror -> mirror.table().name());
        for (String typed : List.of(name, name.toLowerCase(Locale.ROOT))) {
            for (Function<Mirror, String> spelling : spellings) {
                List<Mirror> found = all.stream()
                        .filter(mirror -> spelling.apply(mirror).equals(typed))
                        .toList();
                if (found.size() == 1) {
                    return found.get(0);
                }
                if (found.size() > 1) {
                    throw new UserException(
                            "Cannot tell which table " + name + " is.",
                            "Write one of "
                                    + found.stream().map(spellings.get(0)).collect(joining(", ")) + ".");
                }
            }
        }
        List<String> known =
                all.stream().map(spellings.get(name.contains(".") ? 0 : 3)).toList();
        throw new UserException(
                "Cannot find table " + name + " in the warehouse.",
                Nearest.hint(name, known) + "millrace status lists the tables.");
    }
}
