/** From gradients to new weights, all on the device. Start at {@code Adam}. */
@NullMarked
package io.github.elic4j.internal.training.optimiser;

import org.jspecify.annotations.NullMarked;
