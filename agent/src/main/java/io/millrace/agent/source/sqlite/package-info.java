/** Trigger capture for SQLite files. {@code docs/sqlite-source.md} says what is installed, and why. */
@NullMarked
package io.millrace.agent.source.sqlite;

import org.jspecify.annotations.NullMarked;
