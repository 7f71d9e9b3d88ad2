/** An embedded DuckDB file as a warehouse, loaded through the appender. */
@NullMarked
package io.millrace.collector.warehouse.duckdb;

import org.jspecify.annotations.NullMarked;
