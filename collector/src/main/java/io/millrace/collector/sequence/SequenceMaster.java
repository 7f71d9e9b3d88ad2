package io.millrace.collector.sequence;

import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.Warehouse;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;

/** Reserves keys in {@code millrace.sequence_master}, each block in a short transaction of its own. */
public final class SequenceMaster {
    public static final long MAX_COUNT = 1_000_000_000_000L;
    private static final int MAX_NAME_LENGTH = 200;

    private final Warehouse warehouse;

    public SequenceMaster(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    /** Returns the first of {@code count} keys that no one else has or will get. A count of 0 only adds the name. */
    public synchronized long reserve(String name, long count) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw new UserException(
                    "Invalid sequence name.",
                    "Give the target table's name, in at most " + MAX_NAME_LENGTH + " characters.");
        }
        try (Session session = warehouse.open()) {
            Work work = new Work(session, warehouse.dialect());
            Bookkeeping.ensure(work);
            String table = work.name(Bookkeeping.SEQUENCE_MASTER);
            String advance = "UPDATE " + table + " SET sequence_num = sequence_num + ? WHERE sequence_nm = ?";
            if (session.update(advance, count, name) == 0) {
                Bookkeeping.insert(work, Bookkeeping.SEQUENCE_MASTER, name, count);
            }
            long last = session.query(
                            "SELECT sequence_num FROM " + table + " WHERE sequence_nm = ?", row -> row.getLong(1), name)
                    .get(0);
            session.commit();
            return last - count + 1;
        }
    }
}
