/** Surrogate keys. */
@NullMarked
package io.millrace.collector.sequence;

import org.jspecify.annotations.NullMarked;
