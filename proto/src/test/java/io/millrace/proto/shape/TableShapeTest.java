package io.millrace.proto.shape;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import io.millrace.v1.Shape;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TableShapeTest {
    @Property(seed = "1", tries = 200)
    void aShapeCrossesTheWireWhole(@ForAll("shapes") TableShape shape) throws InvalidProtocolBufferException {
        assertThat(TableShape.from(Shape.parseFrom(shape.toMessage().toByteArray())))
                .isEqualTo(shape);
    }

    @Provide
    Arbitrary<TableShape> shapes() {
        Arbitrary<String> names = Arbitraries.strings().ofMaxLength(8);
        Arbitrary<Integer> numbers = Arbitraries.integers();
        Arbitrary<Boolean> flags = Arbitraries.of(true, false);
        Arbitrary<ColumnType> types = Combinators.combine(Arbitraries.of(Kind.class), numbers, numbers, names, flags)
                .as(ColumnType::new);
        return Combinators.combine(
                        Combinators.combine(names, names, flags).as(TableName::new),
                        Arbitraries.longs(),
                        Combinators.combine(numbers, names, types)
                                .as(Column::new)
                                .list()
                                .ofSize(4),
                        Arbitraries.of(0, 1, 2, 3).list().uniqueElements().ofMaxSize(4),
                        flags)
                .as(TableShape::new);
    }
}
