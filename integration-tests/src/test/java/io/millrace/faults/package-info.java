/** Runs in which processes are killed under load. */
@NullMarked
package io.millrace.faults;

import org.jspecify.annotations.NullMarked;
