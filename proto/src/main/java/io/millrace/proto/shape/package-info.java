/** Tables and column types, apart from any database. */
@NullMarked
package io.millrace.proto.shape;

import org.jspecify.annotations.NullMarked;
