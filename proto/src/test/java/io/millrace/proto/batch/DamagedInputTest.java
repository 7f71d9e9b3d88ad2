package io.millrace.proto.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.proto.row.BigEndian;
import io.millrace.proto.row.CellText;
import io.millrace.proto.row.Decimals;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowCheck;
import io.millrace.proto.row.RowDigest;
import io.millrace.proto.row.RowReader;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Batch;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Stop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Whatever is done to a batch or a row, reading it ends soon, and either works or fails as an input error. */
class DamagedInputTest {
    private static final TableShape SHAPE = shape();

    @Property(tries = 3000, seed = "1")
    void aBatchThatIsDamagedUnderAValidChecksum(@ForAll long seed) {
        Random random = new Random(seed);
        Batch.Builder batch = Batch.newBuilder().setContent(Batch.Content.CONTENT_CHANGES);
        batch.getCutEndBuilder().addReloadsBuilder().setShape(SHAPE.toMessage());
        Payloads.pack(changes(), new RowBuffer(), batch);
        byte[] sealed = damage(Sealed.seal(batch.build()), random);
        if (sealed.length > Sealed.HEADER) {
            sealed[0] = Sealed.FORMAT;
            CRC32C crc = new CRC32C();
            crc.update(sealed[0]);
            crc.update(sealed, Sealed.HEADER, sealed.length - Sealed.HEADER);
            BigEndian.setInt(sealed, 1, (int) crc.getValue());
        }
        assertWorksOrIsRefused(() -> {
            RowBuffer payload = Payloads.unpack(Batches.open(sealed), new RowBuffer());
            assertThat(payload.size()).isLessThan(1 << 20);
            readChanges(payload);
        });
    }

    @Property(tries = 10_000, seed = "2")
    void changesAndTheirRowsThatAreDamaged(@ForAll long seed) {
        byte[] bytes = damage(changes().toArray(), new Random(seed));
        assertWorksOrIsRefused(() -> readChanges(new RowBuffer(bytes.length).put(bytes, 0, bytes.length)));
    }

    @Test
    void undamagedTheyAreRead() {
        assertThat(readChanges(changes())).isEqualTo(2 * SHAPE.columns().size());
    }

    @Test
    void aBatchOfMillionsOfEmptyPartsIsRefusedUnparsed() {
        CutEnd end = CutEnd.newBuilder()
                .addStops(Stop.newBuilder().setProblem("x".repeat(33 << 20)))
                .build();
        assertThatThrownBy(() -> Batches.open(
                        Sealed.seal(Batch.newBuilder().setCutEnd(end).build())))
                .hasMessageContaining("describes more");
    }

    private static void assertWorksOrIsRefused(Runnable reading) {
        Throwable failure = catchThrowable(reading::run);
        if (failure != null) {
            assertThat(failure)
                    .isInstanceOfAny(Sealed.DamagedException.class, IllegalArgumentException.class)
                    .hasMessageStartingWith("Invalid");
        }
    }

    /** Checks, hashes and prints the rows, and returns how many cells they had. */
    private static int readChanges(RowBuffer payload) {
        RowCheck check = new RowCheck(SHAPE);
        RowDigest digest = new RowDigest(SHAPE);
        int cells = 0;
        for (Changes changes = new Changes(payload); changes.next(); ) {
            assertThat(changes.op()).isNotNull();
            check.require(changes.array(), changes.rowOffset(), changes.rowLength());
            digest.identity(changes.array(), changes.rowOffset(), changes.rowLength());
            digest.digest(changes.array(), changes.rowOffset(), changes.rowLength());
            RowReader cell = new RowReader().reset(changes.array(), changes.rowOffset(), changes.rowLength());
            for (int place = 0; cell.next(); place++, cells++) {
                assertThat(CellText.of(SHAPE.types().get(place), cell)).hasSizeLessThan(1 << 20);
            }
        }
        return cells;
    }

    /** Cuts it short, or overwrites a few bytes or a whole number. */
    private static byte[] damage(byte[] bytes, Random random) {
        if (random.nextInt(8) == 0) {
            return Arrays.copyOf(bytes, random.nextInt(bytes.length));
        }
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            int at = random.nextInt(bytes.length - 4);
            if (random.nextBoolean()) {
                bytes[at] = (byte) random.nextInt();
            } else {
                int[] numbers = {0, -1, -2, 1, 7, Integer.MAX_VALUE, Integer.MIN_VALUE};
                BigEndian.setInt(bytes, at, numbers[random.nextInt(numbers.length)]);
            }
        }
        return bytes;
    }

    private static RowBuffer changes() {
        RowBuffer row = new RowBuffer();
        for (Kind kind : Kind.values()) {
            write(kind, row);
            int array = row.beginCell();
            row.putInt(2)
                    .putInt(1)
                    .putInt(kind.typeId())
                    .putInt(2)
                    .putInt(1)
                    .putInt(1)
                    .putInt(1)
                    .nullCell();
            write(kind, row);
            row.endCell(array);
        }
        RowBuffer payload = new RowBuffer();
        Changes.write(payload, Op.DELETE, 1, 1, 1, 1, row.array(), 0, row.size());
        Changes.write(payload, Op.INSERT, 1, 1, 1, 1, row.array(), 0, row.size());
        return payload;
    }

    private static void write(Kind kind, RowBuffer row) {
        switch (kind) {
            case BOOLEAN -> row.booleanCell(true);
            case INT16 -> row.shortCell(1);
            case INT32, FLOAT32, DATE -> row.intCell(1);
            case INT64, FLOAT64, TIME, TIMESTAMP, TIMESTAMPTZ -> row.longCell(1);
            case DECIMAL -> Decimals.write(row, "12345.678");
            case TEXT, BYTES, JSON -> row.textCell("{}");
            case JSONB -> row.textCell("\1{}");
            case INTERVAL, UUID -> row.uuidCell(1, 2);
        }
    }

    private static TableShape shape() {
        List<Column> columns = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            columns.add(new Column(columns.size() + 1, kind.name(), ColumnType.of(kind)));
            columns.add(new Column(
                    columns.size() + 1, kind.name() + "S", ColumnType.of(kind).asArray()));
        }
        return new TableShape(new TableName("public", "t", true), 1, columns, List.of(4, 12, 13), false);
    }
}
