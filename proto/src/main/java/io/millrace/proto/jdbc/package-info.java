/** Reaching a database, for sources and warehouses alike. */
@NullMarked
package io.millrace.proto.jdbc;

import org.jspecify.annotations.NullMarked;
