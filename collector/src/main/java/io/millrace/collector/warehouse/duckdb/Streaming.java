package io.millrace.collector.warehouse.duckdb;

/**
 * Switches a connection between whole results and streamed ones. A streamed result takes bounded memory, but if it fails
 * the driver says only "Invalid result set", so it is kept for results that may be large.
 */
final class Streaming {
    static final String ON = "SET SESSION jdbc_stream_results = true";
    static final String OFF = "SET SESSION jdbc_stream_results = false";

    private Streaming() {}
}
