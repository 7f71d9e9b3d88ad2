/** What agent and collector share. */
@NullMarked
package io.millrace.proto;

import org.jspecify.annotations.NullMarked;
