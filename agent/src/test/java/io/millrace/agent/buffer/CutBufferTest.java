package io.millrace.agent.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.millrace.proto.batch.Sealed;
import io.millrace.v1.Batch;
import io.millrace.v1.Checkpoint;
import io.millrace.v1.Position;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CutBufferTest {
    private static final long EPOCH = 77;

    /** What a reader must find, kept plainly: the token of each batch that counts, and how many are trimmed. */
    private static final class Expected {
        final List<Long> tokens = new ArrayList<>();
        int trimmed;

        Position at(int sequence) {
            return position(sequence, sequence == 0 ? 0 : tokens.get(sequence - 1));
        }
    }

    private static Position position(long sequence, long token) {
        return Position.newBuilder()
                .setEpoch(EPOCH)
                .setSequence(sequence)
                .setToken(token)
                .build();
    }

    private static Checkpoint checkpoint(Position position) {
        return Checkpoint.newBuilder().setPosition(position).build();
    }

    @Property(tries = 8, seed = "1")
    void whereverAStepIsCutShortTheBufferHoldsExactlyTheCommittedSteps(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        Path folder = Files.createTempDirectory("buffer");
        Expected expected = new Expected();
        CutBuffer buffer = new CutBuffer(new RocksStore(folder));
        buffer.restart(checkpoint(expected.at(0)));
        for (int step = 0; step < 12; step++) {
            long token = random.nextLong();
            int count = 1 + random.nextInt(3);
            int start = expected.tokens.size();
            // 0: dies before sealing. 1: before the source commits. 2: before releasing. 3 and 4: survives.
            int fate = random.nextInt(5);
            for (int i = 1; i <= count; i++) {
                buffer.append(Batch.newBuilder()
                        .setPosition(position(start + i, token))
                        .setPayload(ByteString.copyFrom(new byte[random.nextInt(9000)]))
                        .build());
            }
            if (fate > 0) {
                buffer.seal(checkpoint(position(start + count, token)));
            }
            assertThat(buffer.read(start + 1, buffer.generation(), Duration.ofMillis(1)))
                    .isNull();
            if (fate > 1) {
                expected.tokens.addAll(Collections.nCopies(count, token));
            }
            if (fate > 2) {
                buffer.release();
            } else {
                buffer.close();
                buffer = new CutBuffer(new RocksStore(folder));
                buffer.rewind(fate == 1 ? buffer.previous() : buffer.last());
            }
            expected.trimmed += random.nextInt(expected.tokens.size() - expected.trimmed + 1);
            buffer.trim(buffer.generation(), expected.trimmed);
            check(buffer, expected);
        }
        buffer.close();
        org.assertj.core.util.Files.delete(folder.toFile());
    }

    @Test
    void aWarehouseInAnotherEpochCanBeServedOnlyFromTheBeginning(@TempDir Path folder) {
        try (CutBuffer buffer = new CutBuffer(new RocksStore(folder))) {
            buffer.restart(checkpoint(position(0, 0)));
            buffer.append(Batch.newBuilder().setPosition(position(1, 5)).build());
            buffer.seal(checkpoint(position(1, 5)));
            buffer.release();
            assertThat(buffer.after(Position.getDefaultInstance())).hasValue(1);
            buffer.trim(buffer.generation() - 1, 1);
            assertThat(buffer.batches()).isEqualTo(1);
            buffer.trim(buffer.generation(), 1);
            assertThat(buffer.after(Position.getDefaultInstance())).isEmpty();
        }
    }

    private static void check(CutBuffer buffer, Expected expected) throws InterruptedException {
        long bytes = 0;
        int last = expected.tokens.size();
        for (int sequence = expected.trimmed + 1; sequence <= last; sequence++) {
            byte[] stored = buffer.read(sequence, buffer.generation(), Duration.ofMillis(1));
            assertThat(Sealed.open(stored, Batch.parser()).getPosition()).isEqualTo(expected.at(sequence));
            bytes += stored.length;
        }
        assertThat(buffer.bytes()).isEqualTo(bytes);
        assertThat(buffer.after(expected.at(last))).hasValue(last + 1);
        assertThat(buffer.after(expected.at(expected.trimmed))).hasValue(expected.trimmed + 1);
        assertThat(buffer.after(position(last, 1))).isEmpty();
        assertThat(buffer.after(position(last + 1, 1))).isEmpty();
        if (expected.trimmed > 0) {
            assertThat(buffer.after(expected.at(expected.trimmed - 1))).isEmpty();
        }
    }
}
