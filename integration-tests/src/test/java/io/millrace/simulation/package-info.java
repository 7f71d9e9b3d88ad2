/** A seeded simulation of the real capture, buffer, delivery and ingest code, between a source, a disk and a warehouse that are held in memory. */
@NullMarked
package io.millrace.simulation;

import org.jspecify.annotations.NullMarked;
