/** Taking agents' streams, and loading them exactly once. */
@NullMarked
package io.millrace.collector.ingest;

import org.jspecify.annotations.NullMarked;
