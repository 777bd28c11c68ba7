/** What training minimises beside the bits. Start at {@code Distortion}; each loss is one small class. */
@NullMarked
package io.github.elic4j.internal.training.loss;

import org.jspecify.annotations.NullMarked;
