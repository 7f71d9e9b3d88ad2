package io.millrace.collector.mirror;

import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.shape.TableName;

/** The warehouse refuses one table. The transaction is spoiled, but everything else can be loaded without that table. */
public final class TableFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int table;
    private final String name;
    private final UserException reason;

    private TableFailure(int table, TableName name, UserException reason) {
        super(reason.getMessage(), reason);
        this.table = table;
        this.name = name.toString();
        this.reason = reason;
    }

    /** Runs one table's part of a load. Unless {@code careful}, rows may be sent late, and the blame may be misplaced. */
    static void blaming(Work work, boolean careful, int table, TableName name, Runnable part) {
        try {
            part.run();
            if (careful) {
                work.session().flush();
            }
        } catch (UserException e) {
            throw e.isPassing() ? e : new TableFailure(table, name, e);
        } catch (DatabaseException e) {
            if (work.session().isBusy(e)) {
                throw new TableFailure(
                        table,
                        name,
                        new UserException(
                                "Cannot alter the mirror of " + name + ": a reader's transaction is in the way.",
                                "It catches up by itself when that has ended; pg_locks shows whose it is.",
                                e));
            }
            if (!work.session().isRefusal(e)) {
                throw e;
            }
            throw new TableFailure(
                    table,
                    name,
                    new UserException(
                            "Cannot load " + name + ": " + e.getMessage() + ".",
                            "Mend that in the warehouse, and it catches up by itself. If its mirror was dropped, run millrace resync "
                                    + name + ".",
                            e));
        }
    }

    /** What batches call the table. */
    public int table() {
        return table;
    }

    /** What its source calls it. */
    public String name() {
        return name;
    }

    public UserException reason() {
        return reason;
    }
}
