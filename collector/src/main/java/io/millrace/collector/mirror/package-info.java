/** Mirrors and their histories: the warehouse's copies of source tables. */
@NullMarked
package io.millrace.collector.mirror;

import org.jspecify.annotations.NullMarked;
