/**
 * The command line: one class for each command. Start at {@code Commands}.
 */
@NullMarked
package io.github.elic4j.cli;

import org.jspecify.annotations.NullMarked;
