/** Reads and writes agent.yaml and collector.yaml. */
@NullMarked
package io.millrace.installer.config;

import org.jspecify.annotations.NullMarked;
