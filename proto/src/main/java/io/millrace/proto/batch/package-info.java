/** The batch codec: what is in a payload, and how a batch is stored and sent. */
@NullMarked
package io.millrace.proto.batch;

import org.jspecify.annotations.NullMarked;
