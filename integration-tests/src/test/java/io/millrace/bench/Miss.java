package io.millrace.bench;

/** A wrong result, or a limit passed. */
final class Miss extends Exception {
    private static final long serialVersionUID = 1;

    Miss(String message) {
        super(message);
    }
}
