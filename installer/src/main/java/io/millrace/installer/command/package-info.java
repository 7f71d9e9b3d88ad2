/** One file a command. */
@NullMarked
package io.millrace.installer.command;

import org.jspecify.annotations.NullMarked;
