/** Agent and collector together in the test's JVM, between real databases. */
@NullMarked
package io.millrace.pipeline;

import org.jspecify.annotations.NullMarked;
