/** The millrace command. */
@NullMarked
package io.millrace.installer;

import org.jspecify.annotations.NullMarked;
