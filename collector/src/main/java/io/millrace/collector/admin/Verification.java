package io.millrace.collector.admin;

import io.grpc.Context;
import io.grpc.Status;
import io.millrace.collector.ingest.IngestService;
import io.millrace.collector.ingest.Link;
import io.millrace.collector.mirror.Mirror;
import io.millrace.proto.endpoint.Replies;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.TableVerdict;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Has tables compared or reloaded by their agents. */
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

    /** Compares a table or, given a cause, has its reload begun. */
    TableVerdict ask(Mirror mirror, String reloadCause) {
        TableVerdict verdict = mirror.state() == Mirror.State.DEPARTED
                ? problem(mirror.detail())
                : Replies.waiting(() -> askAgent(mirror, reloadCause));
        return verdict.toBuilder().setTable(mirror.table().toString()).build();
    }

    /** Waits for a reload that has begun. It gives up when its table or its source has been stopped for a while. */
    static TableVerdict awaitReload(Mirror mirror, Supplier<CollectorStatus.Builder> status)
            throws InterruptedException {
        String name = mirror.table().toString();
        for (long wellNanos = System.nanoTime(); !Context.current().isCancelled(); Thread.sleep(CHECK.toMillis())) {
            CollectorStatus.Source source = status.get().getSourcesList().stream()
                    .filter(each -> each.getName().equals(mirror.table().schema()))
                    .findFirst()
                    .orElseThrow();
            CollectorStatus.Table table = source.getTablesList().stream()
                    .filter(each -> each.getName().equals(name))
                    .findFirst()
                    .orElseThrow();
            if (table.getState() == CollectorStatus.Table.State.STATE_CURRENT) {
                return TableVerdict.newBuilder().setTable(name).build();
            }
            String problem = table.getState() != CollectorStatus.Table.State.STATE_LOADING
                    ? table.getDetail()
                    : source.getConnected() || !source.getProblem().isEmpty()
                            ? source.getProblem()
                            : "its agent is not connected; the reload goes on when it is";
            if (problem.isEmpty()) {
                wellNanos = System.nanoTime();
            } else if (System.nanoTime() - wellNanos > CONNECT_PATIENCE.toNanos()) {
                return problem(problem).toBuilder().setTable(name).build();
            }
        }
        throw Status.CANCELLED.asRuntimeException();
    }

    private TableVerdict askAgent(Mirror mirror, String reloadCause) throws InterruptedException {
        String source = mirror.table().schema();
        Optional<Link> link = ingest.connected(source);
        while (link.isEmpty() && System.nanoTime() - startNanos < CONNECT_PATIENCE.toNanos()) {
            Thread.sleep(CHECK.toMillis());
            link = ingest.connected(source);
        }
        if (link.isEmpty()) {
            return problem(
                    ingest.problem(source).isEmpty()
                            ? "the agent of " + source + " is not connected; start it"
                            : ingest.problem(source));
        }
        CompletableFuture<TableVerdict> verdict = link.get().ask(mirror, reloadCause);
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
}
