package io.millrace.collector.ingest;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.Trouble;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Caller;
import io.millrace.proto.endpoint.Replies;
import io.millrace.v1.Downstream;
import io.millrace.v1.Hello;
import io.millrace.v1.IngestGrpc;
import io.millrace.v1.Upstream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Admits agents, each to its own source, and keeps the latest stream of each. */
public final class IngestService extends IngestGrpc.IngestImplBase implements AutoCloseable {
    private static final Pattern SOURCE_NAME = Pattern.compile("[a-z][a-z0-9_]{0,39}");
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    private final Loading loading;
    private final String modelSchema;
    private final Map<String, Link> links = new ConcurrentHashMap<>();
    private final Map<String, Trouble> troubles = new ConcurrentHashMap<>();

    public IngestService(Loading loading, String modelSchema) {
        this.loading = loading;
        this.modelSchema = modelSchema;
    }

    public Optional<Link> connected(String source) {
        return Optional.ofNullable(links.get(source)).filter(Link::isConnected);
    }

    /** Why the source's last load failed, or empty. */
    public String problem(String source) {
        Trouble trouble = troubles.get(source);
        return trouble == null ? "" : trouble.description();
    }

    /** Stops or restarts loading of a source. A load that is under way commits first. */
    public synchronized void pause(Work work, String source, boolean paused) throws InterruptedException {
        Link link = links.get(source);
        if (paused && link != null) {
            link.end(UserException.relayed(Pauses.problem(source), false));
            link.awaitEnd(Duration.ofMillis(Long.MAX_VALUE));
        }
        Pauses.set(work, source, paused);
        troubles.remove(source);
    }

    @Override
    public StreamObserver<Upstream> stream(StreamObserver<Downstream> agent) {
        Caller caller = Caller.CURRENT.get();
        // With a handler, sending to an agent that has gone is not an error.
        ((ServerCallStreamObserver<Downstream>) agent).setOnCancelHandler(() -> {});
        return new StreamObserver<>() {
            private @Nullable Link link;
            private boolean refused;

            @Override
            public void onNext(Upstream message) {
                try {
                    if (link != null) {
                        link.receive(message);
                    } else if (!refused) {
                        link = admit(caller, message.getHello(), agent);
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    onCompleted();
                } catch (RuntimeException e) {
                    if (link != null) {
                        link.end(e);
                    } else {
                        refused = true;
                        agent.onError(Replies.toStatus(e));
                    }
                }
            }

            @Override
            public void onError(Throwable error) {
                onCompleted();
            }

            @Override
            public void onCompleted() {
                if (link != null) {
                    link.end(null);
                }
            }
        };
    }

    @Override
    public void close() {
        links.values().forEach(link -> link.end(null));
        try {
            for (Link link : links.values()) {
                link.awaitEnd(STOP_PATIENCE);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Link admit(@Nullable Caller caller, Hello hello, StreamObserver<Downstream> agent) {
        String source = hello.getSource();
        if (caller == null
                || caller.role() != Caller.Role.AGENT
                || !caller.name().equals(source)) {
            throw Status.PERMISSION_DENIED
                    .withDescription("The collector refused this agent: its credentials are not for a source named "
                            + source + ".\nRun millrace enroll " + source
                            + " on the collector, and put the file that it writes beside agent.yaml.")
                    .asRuntimeException();
        }
        if (!SOURCE_NAME.matcher(source).matches() || source.equals(modelSchema) || source.equals(Bookkeeping.SCHEMA)) {
            throw new UserException(
                    "Cannot load a source named " + source + ": the warehouse needs that schema for its own tables.",
                    "Choose another name in agent.yaml.");
        }
        Link replaced = links.get(source);
        if (replaced != null && replaced.isRival(hello)) {
            throw UserException.passing(
                    "Cannot load " + source + ": another agent of that name is connected.",
                    "If this one is a copy, stop it. Give each source a name of its own.",
                    null);
        }
        if (replaced != null) {
            replaced.end(UserException.passing(
                    "Another agent named " + source + " has connected.", "Give each source a name of its own.", null));
        }
        Trouble trouble = troubles.computeIfAbsent(source, name -> new Trouble("loading " + name));
        Link link = new Link(loading, hello, trouble, agent, replaced);
        links.put(source, link);
        link.start();
        return link;
    }
}
