package io.millrace.proto.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.proto.row.RowBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ChangesTest {
    @Property(seed = "1", tries = 200)
    void entriesReadBackInOrder(
            @ForAll Op op,
            @ForAll int table,
            @ForAll long transaction,
            @ForAll long ordinal,
            @ForAll long time,
            @ForAll @Size(max = 5) List<byte[]> rows) {
        RowBuffer payload = new RowBuffer(0);
        for (byte[] row : rows) {
            Changes.write(
                    payload,
                    op,
                    table,
                    transaction,
                    ordinal,
                    time,
                    new RowBuffer().cell(row).array(),
                    4,
                    row.length);
        }

        Changes changes = new Changes(payload);
        for (byte[] row : rows) {
            assertThat(changes.next()).isTrue();
            assertThat(changes)
                    .extracting(
                            Changes::op,
                            Changes::table,
                            Changes::transaction,
                            Changes::ordinal,
                            Changes::time,
                            Changes::copies)
                    .containsExactly(op, table, transaction, ordinal, time, 1);
            assertThat(Arrays.copyOfRange(
                            changes.array(), changes.rowOffset(), changes.rowOffset() + changes.rowLength()))
                    .isEqualTo(row);
        }
        assertThat(changes.next()).isFalse();
    }

    @Test
    void theStoredCodesOfOpsNeverChange() {
        assertThat(List.of(Op.INSERT, Op.DELETE, Op.PUT, Op.REMOVE, Op.TRUNCATE))
                .extracting(Op::code)
                .containsExactly(0, 1, 2, 3, 4);
    }
}
