/** Files that hold secrets, and the failures of any file. */
@NullMarked
package io.millrace.installer.file;

import org.jspecify.annotations.NullMarked;
