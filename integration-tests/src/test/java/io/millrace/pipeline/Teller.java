package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.grpc.stub.StreamObserver;
import io.millrace.proto.batch.Changes;
import io.millrace.proto.batch.Payloads;
import io.millrace.proto.batch.Rows;
import io.millrace.proto.batch.Sealed;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Batch;
import io.millrace.v1.Chunk;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Downstream;
import io.millrace.v1.Hello;
import io.millrace.v1.IngestGrpc;
import io.millrace.v1.Position;
import io.millrace.v1.Upstream;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Tells a collector a {@link Story}, in whatever cuts the test chooses, as an agent would. */
final class Teller implements AutoCloseable {
    private final BlockingQueue<Object> replies = new LinkedBlockingQueue<>();
    private final StreamObserver<Upstream> stream;
    private long sequence;
    private long ordinal;

    Teller(Channel collector) throws InterruptedException {
        this(collector, "src", 0);
    }

    Teller(Channel collector, String source, long process) throws InterruptedException {
        stream = IngestGrpc.newStub(collector).stream(new StreamObserver<>() {
            @Override
            public void onNext(Downstream message) {
                replies.add(message);
            }

            @Override
            public void onError(Throwable failure) {
                replies.add(failure);
            }

            @Override
            public void onCompleted() {}
        });
        stream.onNext(Upstream.newBuilder()
                .setHello(Hello.newBuilder().setSource(source).setProcess(process))
                .build());
        sequence = reply().getWelcome().getApplied();
        ordinal = sequence << 32;
    }

    void firstLoad(Story story) {
        CutEnd.Builder end = CutEnd.newBuilder().setSourceTime(story.now());
        for (Story.Sheet sheet : Story.SHEETS) {
            List<Column> columns = new ArrayList<>(List.of(new Column(1, "id", ColumnType.of(Kind.INT32))));
            sheet.fields()
                    .forEach(field ->
                            columns.add(new Column(columns.size() + 1, field.name(), ColumnType.of(field.kind()))));
            TableShape shape =
                    new TableShape(new TableName("public", sheet.name(), true), 1, columns, List.of(0), false);
            end.addReloaded(id(sheet)).addReloadsBuilder().setTable(id(sheet)).setShape(shape.toMessage());
            RowBuffer payload = new RowBuffer();
            story.rows(sheet).stream()
                    .map(row -> cells(sheet, row))
                    .forEach(row -> Rows.write(payload, row.array(), 0, row.size()));
            send(Batch.newBuilder().setContent(Batch.Content.CONTENT_RANGE).setTable(id(sheet)), payload);
        }
        send(Batch.newBuilder().setCutEnd(end), new RowBuffer());
    }

    /** A source gives a cut's changes in any order. */
    void cut(List<Story.Transaction> transactions, Random random) {
        List<Consumer<RowBuffer>> entries = new ArrayList<>();
        for (Story.Transaction transaction : transactions) {
            long id = ++ordinal;
            for (Story.Image image : transaction.images()) {
                long place = ++ordinal;
                RowBuffer row = cells(image.sheet(), image.row());
                entries.add(payload -> Changes.write(
                        payload,
                        image.op(),
                        id(image.sheet()),
                        id,
                        place,
                        transaction.time(),
                        row.array(),
                        0,
                        row.size()));
            }
        }
        Collections.shuffle(entries, random);
        RowBuffer payload = new RowBuffer();
        entries.forEach(entry -> entry.accept(payload));
        long time = transactions.get(transactions.size() - 1).committedAt();
        send(
                Batch.newBuilder()
                        .setContent(Batch.Content.CONTENT_CHANGES)
                        .setCutEnd(CutEnd.newBuilder().setSourceTime(time)),
                payload);
    }

    void awaitLoaded() throws InterruptedException {
        long applied = -1;
        while (applied < sequence) {
            applied = reply().getAck().getApplied();
        }
    }

    @Override
    public void close() {
        stream.onCompleted();
    }

    private Downstream reply() throws InterruptedException {
        Object reply = replies.poll(2, TimeUnit.MINUTES);
        if (reply instanceof Downstream message) {
            return message;
        }
        throw new AssertionError("The collector answered " + reply);
    }

    void send(Batch.Builder batch, RowBuffer payload) {
        Payloads.pack(
                payload,
                new RowBuffer(),
                batch.setPosition(Position.newBuilder().setEpoch(1).setSequence(++sequence)));
        sendBytes(Sealed.seal(batch.build()), true);
    }

    /** Sends so many bytes of one batch. */
    void flood(int bytes) {
        byte[] piece = new byte[2 << 20];
        for (int sent = 0; sent < bytes; sent += piece.length) {
            sendBytes(piece, false);
        }
    }

    /** Throws what the collector ends the stream with. */
    void awaitEnd() throws InterruptedException {
        while (true) {
            assertThat(reply().hasAck()).isTrue();
        }
    }

    void sendBytes(byte[] bytes, boolean last) {
        Chunk.Builder chunk =
                Chunk.newBuilder().setBytes(ByteString.copyFrom(bytes)).setLast(last);
        stream.onNext(Upstream.newBuilder().setChunk(chunk).build());
    }

    private static int id(Story.Sheet sheet) {
        return Story.SHEETS.indexOf(sheet) + 1;
    }

    private static RowBuffer cells(Story.Sheet sheet, Map<String, Object> row) {
        RowBuffer cells = new RowBuffer().intCell((int) row.get("id"));
        for (Story.Field field : sheet.fields()) {
            Object value = row.get(field.name());
            if (value instanceof String text) {
                cells.textCell(text);
            } else if (value instanceof Integer number) {
                cells.intCell(number);
            } else if (value instanceof Long time) {
                cells.timeCell(time);
            } else if (value instanceof LocalDate day) {
                cells.dateCell(day);
            } else {
                cells.nullCell();
            }
        }
        return cells;
    }
}
