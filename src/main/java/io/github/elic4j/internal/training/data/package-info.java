/**
 * What a training step reads: crops of the user's pictures, chosen by the seed alone. Start at {@code Batches}.
 */
@NullMarked
package io.github.elic4j.internal.training.data;

import org.jspecify.annotations.NullMarked;
