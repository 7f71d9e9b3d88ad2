/** A folder's certificate authority, and the files that it issues. */
@NullMarked
package io.millrace.installer.credentials;

import org.jspecify.annotations.NullMarked;
