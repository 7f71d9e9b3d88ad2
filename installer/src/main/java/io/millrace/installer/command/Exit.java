package io.millrace.installer.command;

/** Exit statuses. */
final class Exit {
    static final int DONE = 0;
    static final int FOUND_WRONG = 1;
    static final int COULD_NOT_RUN = 2;

    private Exit() {}

    static int of(boolean allIsWell) {
        return allIsWell ? DONE : FOUND_WRONG;
    }
}
