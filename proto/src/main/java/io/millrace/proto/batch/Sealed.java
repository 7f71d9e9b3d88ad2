package io.millrace.proto.batch;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import io.millrace.proto.UserException;
import io.millrace.proto.row.BigEndian;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** How a message is stored and sent: a format version (8 bits), a CRC-32C of the rest (32), then the message. */
public final class Sealed {
    public static final int FORMAT = 1;
    static final int HEADER = 5;

    /** The bytes are not what was written. */
    public static final class DamagedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public DamagedException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private Sealed() {}

    public static byte[] seal(MessageLite message) {
        byte[] bytes = new byte[HEADER + message.getSerializedSize()];
        try {
            message.writeTo(CodedOutputStream.newInstance(bytes, HEADER, bytes.length - HEADER));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        bytes[0] = FORMAT;
        BigEndian.setInt(bytes, 1, checksum(bytes));
        return bytes;
    }

    /**
     * Checks and parses stored bytes, which the message shares, so they must not change.
     *
     * @throws DamagedException if the checksum does not match
     * @throws UserException if a later release wrote them
     */
    public static <T> T open(byte[] bytes, Parser<T> parser) {
        check(bytes);
        if (bytes[0] != FORMAT) {
            throw new UserException(
                    "Cannot read batch format " + bytes[0] + ": this release knows format " + FORMAT + ".",
                    "Upgrade Millrace here, collectors before agents.");
        }
        try {
            CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes, HEADER, bytes.length - HEADER)
                    .newCodedInput();
            in.enableAliasing(true);
            return parser.parseFrom(in);
        } catch (InvalidProtocolBufferException e) {
            throw new DamagedException("Invalid batch: " + e.getMessage(), e);
        }
    }

    /** Throws {@link DamagedException} if the checksum does not match. */
    public static void check(byte[] bytes) {
        if (bytes.length < HEADER || BigEndian.getInt(bytes, 1) != checksum(bytes)) {
            throw new DamagedException("Invalid batch: its checksum does not match", null);
        }
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes[0]);
        crc.update(bytes, HEADER, bytes.length - HEADER);
        return (int) crc.getValue();
    }
}
