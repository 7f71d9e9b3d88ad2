package io.millrace.collector.warehouse;

/** The scratch tables of one connection. */
public interface ScratchTables {
    /** Stands for the engine's temporary schema. No real schema can have this name. */
    String SCHEMA = "";

    static Table numbered(long number) {
        return new Table(SCHEMA, "millrace_scratch_" + number);
    }

    /** See {@link Session#scratch}. */
    Table empty(String name, String select);

    /** Removes the transaction's rows, just before it commits. */
    void clear();

    void transactionEnded(boolean committed);

    /** Whether the connection holds tables between transactions, which its next borrower would not know of. */
    boolean outlastTransactions();
}
