package io.millrace.proto.endpoint;

/** What both ends of a connection must agree on. */
final class Transport {
    static final String PROTOCOL = "TLSv1.3";

    /** Room for several batches in flight. */
    static final int WINDOW_BYTES = 8 << 20;

    static final int KEEPALIVE_SECONDS = 15;
    static final int KEEPALIVE_TIMEOUT_SECONDS = 20;

    private Transport() {}
}
