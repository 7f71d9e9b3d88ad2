/** The agent's durable queue of batches. */
@NullMarked
package io.millrace.agent.buffer;

import org.jspecify.annotations.NullMarked;
