/** Models, kept current from mirrors and histories. Each kind plans its statements once, for a set of affected keys.
 * Every name that a plan puts beside a user's expression begins {@code _m_}, so that none can be taken for the user's. */
@NullMarked
package io.millrace.collector.model;

import org.jspecify.annotations.NullMarked;
