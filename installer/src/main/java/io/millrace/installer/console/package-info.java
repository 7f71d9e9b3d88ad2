/** What commands print. */
@NullMarked
package io.millrace.installer.console;

import org.jspecify.annotations.NullMarked;
