package io.millrace.proto.batch;

/** What a change entry says about its row. Ordinals are stored: add only at the end. */
public enum Op {
    /** The row came into being. An update is a {@link #DELETE} of the old row and an insert of the new. */
    INSERT,
    /** The row, given whole, ceased to be. */
    DELETE,
    /** From a source that reports states, not images: this is now the row with its key, whatever was there. */
    PUT,
    /** From such a source: no row has this key now. Cells outside the key may be NULL. */
    REMOVE,
    /** Every row of the table ceased to be. The entry's row is empty. */
    TRUNCATE;

    private static final Op[] ALL = values();

    @SuppressWarnings("EnumOrdinal")
    public int code() {
        return ordinal();
    }

    public static Op of(int code) {
        if (code < 0 || code >= ALL.length) {
            throw new Sealed.DamagedException("Invalid batch: a change of kind " + code, null);
        }
        return ALL[code];
    }
}
