/** PostgreSQL 14 or later as a warehouse, loaded by binary COPY. */
@NullMarked
package io.millrace.collector.warehouse.postgresql;

import org.jspecify.annotations.NullMarked;
