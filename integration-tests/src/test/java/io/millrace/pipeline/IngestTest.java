package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Op;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.row.RowBuffer;
import io.millrace.testing.TestDatabase;
import io.millrace.v1.Batch;
import io.millrace.v1.CollectorStatusRequest;
import io.millrace.v1.CutEnd;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What a collector does with streams that no sound agent sends. */
class IngestTest extends PipelineTest {
    private static final String BATCHES = "SELECT durable_batch FROM millrace.positions";

    @Override
    TestDatabase newSource() {
        return null;
    }

    @Test
    void anAgentCannotNameAnotherSource() {
        rig.follow();
        assertThatThrownBy(() -> new Teller(rig.channel(), "bank", 1)).hasMessageContaining("PERMISSION_DENIED");
    }

    @Test
    void aSecondAgentOfOneNameWaitsUntilTheFirstHasGone() throws InterruptedException {
        rig.follow();
        try (Teller first = new Teller(rig.channel(), "src", 1)) {
            first.firstLoad(new Story(new Random(1)));
            first.awaitLoaded();
            first.sendBytes(new byte[0], false);
            assertThatThrownBy(() -> new Teller(rig.channel(), "src", 2))
                    .hasMessageContaining("another agent of that name");
        }
        await(
                "the first to go",
                () -> !rig.admin()
                        .status(CollectorStatusRequest.getDefaultInstance())
                        .getSources(0)
                        .getConnected());
        new Teller(rig.channel(), "src", 2).close();
    }

    @Test
    void ofTwoCollectorsThatAreSentOneCutOnlyOneLoadsIt() throws InterruptedException {
        assumeTrue(engine == Engine.POSTGRESQL, "one process holds a DuckDB file");
        Story story = new Story(new Random(1));
        rig.follow();
        try (Rig other = new Rig(folder, null, rig.warehouse);
                Teller first = new Teller(rig.channel())) {
            first.firstLoad(story);
            first.awaitLoaded();
            other.follow();
            try (Teller second = new Teller(other.channel())) {
                List<Story.Transaction> cut = List.of(story.commit());
                first.cut(cut, new Random(1));
                first.awaitLoaded();
                second.cut(cut, new Random(1));
                assertThatThrownBy(second::awaitLoaded).hasMessageContaining("no longer at the position");
            }
        }
        expect("SELECT count(*) FROM millrace.loads WHERE first_batch > 1", "1");
    }

    @Test
    void malformedBatchesAreRefusedAndChangeNothing() throws InterruptedException {
        rig.follow();
        try (Teller teller = new Teller(rig.channel())) {
            teller.firstLoad(new Story(new Random(1)));
            teller.awaitLoaded();
        }
        List<String> before = rig.rows(BATCHES);
        Batch.Builder changes =
                Batch.newBuilder().setContent(Batch.Content.CONTENT_CHANGES).setCutEnd(CutEnd.getDefaultInstance());
        Batch.Builder range = changes.clone().setContent(Batch.Content.CONTENT_RANGE);
        Batch.Builder keyless = changes.clone();
        keyless.getCutEndBuilder()
                .addReloadsBuilder()
                .getShapeBuilder()
                .setName("t")
                .addKey(3);
        RowBuffer shortRow = new RowBuffer();
        Changes.write(
                shortRow, Op.INSERT, 1, 1, 1, 1, new RowBuffer().intCell(99).toArray(), 0, 8);
        Map<String, Consumer<Teller>> refusals = Map.of(
                "checksum", teller -> teller.sendBytes(new byte[100], true),
                "runs past its end", teller -> teller.send(changes.clone(), new RowBuffer().putLong(0)),
                "was not announced", teller -> teller.send(range.clone().setTable(99), new RowBuffer().intCell(1)),
                "not among them", teller -> teller.send(keyless, new RowBuffer()),
                "Invalid row", teller -> teller.send(changes.clone(), shortRow),
                "larger than any", teller -> teller.flood(Payloads.MAX_BYTES + 1));
        for (Map.Entry<String, Consumer<Teller>> refusal : refusals.entrySet()) {
            try (Teller teller = new Teller(rig.channel())) {
                refusal.getValue().accept(teller);
                assertThatThrownBy(teller::awaitEnd).hasMessageContaining(refusal.getKey());
            }
        }
        assertThat(rig.rows(BATCHES)).isEqualTo(before);
        expect("SELECT count(*) FROM millrace.stops", "0");
    }
}
