/** What capture needs from a database. Each database has a package below this one. */
@NullMarked
package io.millrace.agent.source;

import org.jspecify.annotations.NullMarked;
