package io.millrace.collector.ingest;

import io.millrace.v1.Proof;
import io.millrace.v1.TableVerdict;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The comparisons that {@code verify} is waiting for on one stream. Thread-safe. */
final class Proofs {
    private final Map<Long, CompletableFuture<TableVerdict>> awaited = new HashMap<>();
    private @Nullable String ended;

    static TableVerdict problem(String problem) {
        return TableVerdict.newBuilder().setProblem(problem).build();
    }

    synchronized CompletableFuture<TableVerdict> await(Proof request) {
        CompletableFuture<TableVerdict> verdict = new CompletableFuture<>();
        awaited.put(request.getRequest(), verdict);
        if (ended != null) {
            end(ended);
        }
        return verdict;
    }

    /** False for digests that an earlier stream asked for. */
    synchronized boolean isAwaited(Proof proof) {
        return awaited.containsKey(proof.getRequest());
    }

    synchronized void answer(Proof proof, TableVerdict verdict) {
        CompletableFuture<TableVerdict> waiting = awaited.remove(proof.getRequest());
        if (waiting != null) {
            waiting.complete(verdict);
        }
    }

    /** Answers every request, now and later, with a problem. */
    synchronized void end(String problem) {
        ended = problem;
        awaited.values().forEach(waiting -> waiting.complete(problem(problem)));
        awaited.clear();
    }
}
