/** Trigger capture for PostgreSQL 14 and later. The SQL that it installs is in this package's resources. */
@NullMarked
package io.millrace.agent.source.postgresql;

import org.jspecify.annotations.NullMarked;
