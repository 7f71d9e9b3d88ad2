package io.millrace.agent.source.postgresql;

/** Unquotes a field of a row's text, or an element of an array's, in place. */
final class QuotedText {
    private int end;
    private boolean quoted;

    /** Leaves the value between {@code from} and {@link #end}, and returns where the delimiter or closer after it is. */
    int read(byte[] text, int from, byte delimiter, byte closer) {
        int at = from;
        quoted = text[at] == '"';
        if (!quoted) {
            while (text[at] != delimiter && text[at] != closer) {
                at++;
            }
            end = at;
            return at;
        }
        int written = from;
        for (at++; text[at] != '"' || text[at + 1] == '"'; at++) {
            if (text[at] == '"' || text[at] == '\\') {
                at++;
            }
            text[written++] = text[at];
        }
        end = written;
        return at + 1;
    }

    int end() {
        return end;
    }

    boolean quoted() {
        return quoted;
    }
}
