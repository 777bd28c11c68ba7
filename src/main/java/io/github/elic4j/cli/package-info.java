/** The command line. */
@NullMarked
package io.github.elic4j.cli;

import org.jspecify.annotations.NullMarked;
