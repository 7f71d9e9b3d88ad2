/** Packed rows. A row is its cells, end to end. A cell is a 32-bit length and that many bytes; length -1 is NULL, and
 * length -2-n is a misfit: n bytes of text for a value that the column's type cannot hold. Numbers are big-endian. */
@NullMarked
package io.millrace.proto.row;

import org.jspecify.annotations.NullMarked;
