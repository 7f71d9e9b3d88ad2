/** The collector's admin service. */
@NullMarked
package io.millrace.collector.admin;

import org.jspecify.annotations.NullMarked;
