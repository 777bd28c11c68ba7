/** Runs layers on the CPU, with the same bits on every machine. Internal. */
@NullMarked
package io.github.elic4j.engine;

import org.jspecify.annotations.NullMarked;
