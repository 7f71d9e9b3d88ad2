/** Proving that a mirror equals its source. */
@NullMarked
package io.millrace.collector.verify;

import org.jspecify.annotations.NullMarked;
