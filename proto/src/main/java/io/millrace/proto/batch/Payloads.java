package io.millrace.proto.batch;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.google.protobuf.UnsafeByteOperations;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;

/** Compresses a batch's entries once, in the agent, and expands them once, in the collector. */
public final class Payloads {
    /** A payload is closed when it reaches this size. It is larger only by its last row. */
    public static final int TARGET_BYTES = 1 << 20;

    /** The largest row that Millrace carries. */
    public static final int MAX_ROW_BYTES = 256 << 20;

    /** No batch is larger, stored or expanded. */
    public static final int MAX_BYTES = MAX_ROW_BYTES + 4 * TARGET_BYTES;

    /** One of zstd's fast levels: the agent shares its cores with a production database. */
    private static final int LEVEL = -3;

    private Payloads() {}

    /** Sets the batch's payload, which lives in {@code scratch} until that is used again. */
    public static void pack(RowBuffer entries, RowBuffer scratch, Batch.Builder batch) {
        int bound = Math.toIntExact(Zstd.compressBound(entries.size()));
        scratch.clear().reserve(bound);
        long size = Zstd.compressByteArray(scratch.array(), 0, bound, entries.array(), 0, entries.size(), LEVEL);
        batch.setPayloadSize(entries.size())
                .setPayload(UnsafeByteOperations.unsafeWrap(scratch.array(), 0, (int) size));
    }

    /** Replaces the content of {@code entries} with the batch's. */
    public static RowBuffer unpack(Batch batch, RowBuffer entries) {
        int size = batch.getPayloadSize();
        if (size < 0 || size > MAX_BYTES || (size > 0 && batch.getPayload().isEmpty())) {
            throw new Sealed.DamagedException("Invalid batch: a payload of " + size + " bytes", null);
        }
        byte[] packed = batch.getPayload().toByteArray();
        try {
            if (size > 0 && Zstd.getFrameContentSize(packed) != size) {
                throw new Sealed.DamagedException("Invalid batch: its payload is not the stated size", null);
            }
            entries.clear().reserve(size);
            if (size > 0) {
                Zstd.decompressByteArray(entries.array(), 0, size, packed, 0, packed.length);
            }
        } catch (ZstdException e) {
            throw new Sealed.DamagedException("Invalid batch: its payload does not expand", e);
        }
        return entries;
    }
}
