/** What loading needs from a warehouse. Each engine has a package below this one. */
@NullMarked
package io.millrace.collector.warehouse;

import org.jspecify.annotations.NullMarked;
