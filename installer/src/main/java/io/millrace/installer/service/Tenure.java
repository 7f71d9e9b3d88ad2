package io.millrace.installer.service;

/** How long a process means to host a service. */
public enum Tenure {
    /** For one quick call of its own. Other commands wait their turn. */
    PRIVATE,
    /** Until its job is done, and the commands that joined it have finished. */
    PASSING,
    /** Until it is stopped. */
    LASTING
}
