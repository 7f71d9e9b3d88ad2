/** Sending the buffer to a collector. */
@NullMarked
package io.millrace.agent.uplink;

import org.jspecify.annotations.NullMarked;
