/** The benchmarks that {@code bin/bench} runs. */
@NullMarked
package io.millrace.bench;

import org.jspecify.annotations.NullMarked;
