/** Finds a folder's running services, or hosts them in this process. */
@NullMarked
package io.millrace.installer.service;

import org.jspecify.annotations.NullMarked;
