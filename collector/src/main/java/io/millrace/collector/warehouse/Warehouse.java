package io.millrace.collector.warehouse;

import io.millrace.v1.QueryPage;
import java.util.function.Consumer;

/**
 * A database that takes loads. It runs what it is given and plans nothing. Thread-safe.
 *
 * <p>What a user can mend is a {@link UserException}; any other failure of the database is a {@link DatabaseException}.
 */
public interface Warehouse extends AutoCloseable {
    Dialect dialect();

    /** Opens a session, whose time zone is the collector's. */
    Session open();

    /**
     * Runs one statement of a user's, in bounded memory. It can change nothing, in the warehouse or outside it, and
     * cannot read the collector's files.
     *
     * @param pages given at least one page; only the first names the columns
     * @throws UserException if the statement is refused or fails
     */
    void query(String sql, Consumer<QueryPage> pages);

    @Override
    void close();
}
