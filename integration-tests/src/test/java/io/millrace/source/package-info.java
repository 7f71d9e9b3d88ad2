/** The suite that every source inherits, and each source's own hazards. */
@NullMarked
package io.millrace.source;

import org.jspecify.annotations.NullMarked;
