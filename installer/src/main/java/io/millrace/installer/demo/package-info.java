/** The shop that the demo command follows. */
@NullMarked
package io.millrace.installer.demo;

import org.jspecify.annotations.NullMarked;
