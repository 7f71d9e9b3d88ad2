/** The agent's admin service. */
@NullMarked
package io.millrace.agent.admin;

import org.jspecify.annotations.NullMarked;
