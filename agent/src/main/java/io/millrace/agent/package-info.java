/** The agent: captures one source, buffers its changes and streams them to a collector. */
@NullMarked
package io.millrace.agent;

import org.jspecify.annotations.NullMarked;
