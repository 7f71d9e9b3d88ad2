package io.millrace.proto.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadsTest {
    @Property(seed = "1", tries = 200)
    void rowsUnpackAsTheyWerePackedIntoUsedBuffers(@ForAll @Size(max = 20) List<byte[]> rows) {
        RowBuffer entries = new RowBuffer();
        rows.forEach(row -> Rows.write(entries, row, 0, row.length));
        List<byte[]> read = new ArrayList<>();

        Rows.forEach(
                Payloads.unpack(pack(entries).build(), new RowBuffer(0).textCell("stale")),
                (row, offset, length) -> read.add(Arrays.copyOfRange(row, offset, offset + length)));

        assertThat(read).containsExactlyElementsOf(rows);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 11, 13, Payloads.MAX_BYTES + 1})
    void aPayloadOfAnotherSizeThanStatedIsDamage(int size) {
        Batch batch = pack(new RowBuffer().longCell(1)).setPayloadSize(size).build();

        assertThatThrownBy(() -> Payloads.unpack(batch, new RowBuffer())).isInstanceOf(Sealed.DamagedException.class);
    }

    @Test
    void aPayloadThatIsNotCompressedIsDamage() {
        Batch batch = Batch.newBuilder()
                .setPayload(ByteString.copyFromUtf8("plain"))
                .setPayloadSize(5)
                .build();

        assertThatThrownBy(() -> Payloads.unpack(batch, new RowBuffer())).isInstanceOf(Sealed.DamagedException.class);
    }

    private static Batch.Builder pack(RowBuffer entries) {
        Batch.Builder batch = Batch.newBuilder();
        Payloads.pack(entries, new RowBuffer(0).textCell("stale"), batch);
        return batch;
    }
}
