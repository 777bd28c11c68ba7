/** A learned image codec. Start at {@link io.github.elic4j.Elic}. */
@NullMarked
package io.github.elic4j;

import org.jspecify.annotations.NullMarked;
