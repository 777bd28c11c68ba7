/**
 * A model's weights in the forms that the kernels read: packed, transformed for Winograd's method, or merged. Start at {@link
 * io.github.elic4j.internal.engine.weights.PackedWeights}.
 */
@NullMarked
package io.github.elic4j.internal.engine.weights;

import org.jspecify.annotations.NullMarked;
