package io.millrace.proto.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.millrace.proto.UserException;
import io.millrace.proto.row.RowBuffer;
import io.millrace.v1.Batch;
import java.util.Arrays;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SealedTest {
    @Property(seed = "1", tries = 200)
    void aMessageOpensAsItWasSealed(@ForAll byte[] payload) {
        assertThat(Sealed.open(Sealed.seal(batch(payload)), Batch.parser())).isEqualTo(batch(payload));
    }

    @Property(seed = "2", tries = 500)
    void anyFlippedBitOrLostEndIsDamage(@ForAll byte[] payload, @ForAll @IntRange(max = 4000) int place) {
        byte[] sealed = Sealed.seal(batch(payload));
        byte[] cut = Arrays.copyOf(sealed, place % sealed.length);
        sealed[place / 8 % sealed.length] ^= (byte) (1 << (place % 8));

        assertThatThrownBy(() -> Sealed.open(sealed, Batch.parser())).isInstanceOf(Sealed.DamagedException.class);
        assertThatThrownBy(() -> Sealed.open(cut, Batch.parser())).isInstanceOf(Sealed.DamagedException.class);
    }

    @Test
    void aLaterFormatAsksForAnUpgrade() {
        CRC32C checksum = new CRC32C();
        checksum.update(Sealed.FORMAT + 1);
        byte[] later = new RowBuffer()
                .putByte(Sealed.FORMAT + 1)
                .putInt((int) checksum.getValue())
                .toArray();

        assertThatThrownBy(() -> Sealed.open(later, Batch.parser()))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("Upgrade");
    }

    private static Batch batch(byte[] payload) {
        return Batch.newBuilder().setPayload(ByteString.copyFrom(payload)).build();
    }
}
