package io.millrace.agent.source.postgresql;

/** The trigger functions. Each has a resource of its name. */
enum Recorder {
    BINARY("record_binary"),
    TEXT("record_text");

    private final String function;

    Recorder(String function) {
        this.function = function;
    }

    String function() {
        return function;
    }

    /** Whether a function's source is this one's, though a script may have changed its line ends on the way. */
    boolean hasSource(SqlText sql, String source) {
        return sql.query(function).contains("$body$" + source.replace("\r", "") + "$body$");
    }
}
