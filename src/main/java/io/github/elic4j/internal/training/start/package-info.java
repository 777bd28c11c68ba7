/** A new network before its first step: its layers, and weights that already code pictures. Start at {@code Initialiser}. */
@NullMarked
package io.github.elic4j.internal.training.start;

import org.jspecify.annotations.NullMarked;
