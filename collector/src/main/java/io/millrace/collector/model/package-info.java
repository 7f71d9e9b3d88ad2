/** Dimensions and facts, kept current from mirrors and histories. */
@NullMarked
package io.millrace.collector.model;

import org.jspecify.annotations.NullMarked;
