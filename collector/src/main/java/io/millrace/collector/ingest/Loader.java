package io.millrace.collector.ingest;

import io.millrace.proto.UserException;
import io.millrace.v1.Batch;
import io.millrace.v1.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Makes one source's batches durable, each group in one transaction with its position. Unusable after a failure. */
public final class Loader {
    /** How much a load that is only copying takes before it commits. */
    private static final long COPY_BYTES = 64 << 20;

    private final Destination destination;
    private final Inbox inbox;
    private final Duration nextRange;
    private Progress progress;

    /** A load that is only copying waits for as long as {@code nextRange} for more. */
    public Loader(Destination destination, Inbox inbox, Duration nextRange) {
        this.destination = destination;
        this.inbox = inbox;
        this.nextRange = nextRange;
        progress = destination.progress();
    }

    public Progress progress() {
        return progress;
    }

    /** Loads closed cuts, or spools part of an open one. */
    public void store(List<Batch> taken) {
        List<Batch> batches = new ArrayList<>(taken);
        Position first = batches.get(0).getPosition();
        if (first.getEpoch() != progress.durable().getEpoch() && first.getSequence() == 1) {
            progress = destination.commit(transaction -> {
                transaction.move(
                        progress,
                        progress.to(
                                Position.newBuilder().setEpoch(first.getEpoch()).build(), 0, progress.sourceTime()));
                transaction.clearSpool();
                transaction.beginEpoch();
            });
        }
        requireNext(progress, batches);
        Batch last = batches.get(batches.size() - 1);
        progress = destination.commit(transaction -> {
            if (last.hasCutEnd()) {
                load(batches, transaction);
            } else {
                transaction.move(progress, progress.to(last.getPosition(), progress.applied(), progress.sourceTime()));
                transaction.spool(batches);
            }
        });
    }

    /** Stores that an idle source was still up to date at a later time, which may finish a snapshot's period. */
    public void touch(long sourceTime) {
        progress = destination.commit(transaction ->
                transaction.move(progress, progress.to(progress.durable(), progress.applied(), sourceTime)));
    }

    /** While a first load's ranges keep coming they share one COPY, which never waits for a commit. They join {@code cuts}. */
    private void load(List<Batch> cuts, Destination.Transaction transaction) {
        Progress locked = after(cuts);
        transaction.move(progress, locked);
        read(progress, cuts, transaction);
        long most = Math.min(COPY_BYTES, inbox.loadBytes());
        while (transaction.isOnlyCopying()
                && cuts.stream().mapToLong(Inbox::size).sum() < most) {
            List<Batch> more = inbox.takeMore(nextRange);
            if (more.isEmpty()) {
                break;
            }
            Progress before = after(cuts);
            requireNext(before, more);
            cuts.addAll(more);
            read(before, more, transaction);
        }
        if (!after(cuts).equals(locked)) {
            transaction.move(locked, after(cuts));
        }
    }

    /** The first cut may have begun in the spool. */
    private static void read(Progress before, List<Batch> cuts, Destination.Transaction transaction) {
        int start = 0;
        for (int end = 0; end < cuts.size(); end++) {
            if (cuts.get(end).hasCutEnd()) {
                transaction.beginCut(cuts.get(end).getCutEnd());
                if (start == 0 && before.applied() < before.durable().getSequence()) {
                    LongStream.rangeClosed(
                                    before.applied() + 1, before.durable().getSequence())
                            .mapToObj(transaction::spooled)
                            .forEach(transaction::apply);
                    transaction.clearSpool();
                }
                cuts.subList(start, end + 1).forEach(transaction::apply);
                start = end + 1;
            }
        }
    }

    private Progress after(List<Batch> cuts) {
        Batch last = cuts.get(cuts.size() - 1);
        return progress.to(
                last.getPosition(),
                last.getPosition().getSequence(),
                Math.max(progress.sourceTime(), last.getCutEnd().getSourceTime()));
    }

    private static void requireNext(Progress from, List<Batch> batches) {
        long expected = from.durable().getSequence();
        for (Batch batch : batches) {
            Position position = batch.getPosition();
            expected++;
            if (position.getEpoch() != from.durable().getEpoch() || position.getSequence() != expected) {
                throw UserException.passing(
                        "Cannot load batch " + position.getSequence() + " of " + from.source()
                                + ": the warehouse needs " + expected + ".",
                        "The agent will reconnect and send from there.",
                        null);
            }
        }
    }
}
