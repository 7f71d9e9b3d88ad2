/** YAML as settings that know their line, and whose errors quote no value. */
@NullMarked
package io.millrace.installer.yaml;

import org.jspecify.annotations.NullMarked;
