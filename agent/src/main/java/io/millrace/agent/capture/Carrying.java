package io.millrace.agent.capture;

import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.TableShape;
import io.millrace.v1.Shape;
import java.util.stream.IntStream;

/** Which changes of shape a table's unread changes can be carried across. */
final class Carrying {
    private Carrying() {}

    /**
     * The same table must have the same key. A bag is emptied for its reload, so its changes are of no use. Under a deferred
     * key, versions are put in order by matching whole rows, which no two shapes would allow.
     */
    static boolean isPossible(TableShape known, TableShape now) {
        return !now.isBag()
                && known.lineage() != 0
                && known.lineage() == now.lineage()
                && (!(known.keyDeferred() || now.keyDeferred()) || layout(known).equals(layout(now)))
                && known.key().size() == now.key().size()
                && IntStream.range(0, now.key().size())
                        .allMatch(part -> isSame(
                                known.columns().get(known.key().get(part)),
                                now.columns().get(now.key().get(part))));
    }

    /** What rows of a shape are made of: all of it but its names. */
    static Shape layout(TableShape shape) {
        Shape.Builder unnamed = shape.toMessage().toBuilder().clearSchema().clearName();
        unnamed.getColumnsBuilderList().forEach(Shape.Column.Builder::clearName);
        return unnamed.build();
    }

    private static boolean isSame(Column known, Column now) {
        return known.id() == now.id()
                && (known.type().equals(now.type()) || known.type().widensAsInteger(now.type()));
    }
}
