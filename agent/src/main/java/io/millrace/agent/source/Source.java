package io.millrace.agent.source;

import io.millrace.proto.shape.TableName;
import java.util.List;
import java.util.Set;

/**
 * A database whose changes are recorded by triggers. It keeps a log of changes, and a <em>mark</em> that says how much of
 * the log has been handed over. Netting, buffering and recovery are written once, above it.
 *
 * <p>{@link #tables}, {@link #install} and {@link #uninstall} may be called from any thread. The rest belong to the
 * capture thread, which calls {@link #resume} or {@link #restart} first, and again after any failure.
 *
 * <p>What a user can mend is a {@link UserException}; any other failure of the database is a {@link DatabaseException}.
 */
public interface Source extends AutoCloseable {
    /** Every table that could be captured: no views, single partitions, or tables of the system or of Millrace. */
    List<TableName> tables();

    /** A script that gives the same result as {@link #install}, and lets the agent's login capture without owning. */
    String installScript(List<TableName> tables);

    /**
     * Adds or mends whatever capture of these tables lacks, without making the application wait more than a moment. If
     * nothing is lacking it writes nothing, and needs no right to.
     */
    void install(List<TableName> tables);

    /** A script that gives the same result as {@link #uninstall}. */
    String uninstallScript(List<TableName> tables);

    /** Removes capture from these tables or, given none, every trace of this agent. */
    void uninstall(List<TableName> tables);

    /** The tables that have any of this agent's triggers. */
    List<TableName> installed();

    /**
     * Continues after {@code mark} if the log still does, having waited for any dead agent's commit to land or fail.
     *
     * @return false if the source is not at that mark: the step was not committed, or the source was restored, cloned or
     *     reinstalled
     * @throws UserException if another agent of this name is capturing
     */
    boolean resume(byte[] mark);

    /** After a {@link #resume} that returned false: the cause, for the record. */
    default String whyNotAt(byte[] mark) {
        return "the source was restored or failed over with loss, its capture was reinstalled, or the agent's buffer was restored or cloned";
    }

    /** Forgets the last mark, and returns a new one, durably stored, from which {@link #open} goes on. */
    byte[] restart();

    /** Whether the log may hold changes past the mark. Cheap enough to ask many times a second; writes nothing. */
    boolean hasChanges();

    /**
     * Opens a snapshot. A step that is closed without {@link Step#commit} has written nothing.
     *
     * @param captured the tables to describe
     * @param toRead those of them whose ranges may be read
     */
    Step open(List<TableName> captured, Set<TableName> toRead);

    /**
     * Frees log space that committed steps have consumed. Capture calls it whenever it has a moment, and the source
     * decides if it is worth a write. No step ever sees a consumed change, purged or not.
     *
     * @param leaving whether the agent is about to stop, so that this is the last chance
     */
    void purge(boolean leaving);

    @Override
    void close();
}
