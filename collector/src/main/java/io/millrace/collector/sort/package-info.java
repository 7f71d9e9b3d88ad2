/** Grouping more entries than fit in memory. */
@NullMarked
package io.millrace.collector.sort;

import org.jspecify.annotations.NullMarked;
