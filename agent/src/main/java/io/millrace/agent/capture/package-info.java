/** Turning a source's snapshots into cuts. */
@NullMarked
package io.millrace.agent.capture;

import org.jspecify.annotations.NullMarked;
