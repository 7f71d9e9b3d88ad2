/** The collector: takes agents' batches and keeps the warehouse current. */
@NullMarked
package io.millrace.collector;

import org.jspecify.annotations.NullMarked;
