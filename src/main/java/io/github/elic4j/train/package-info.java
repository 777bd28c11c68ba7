/**
 * Trains ELIC networks on ND4J, which the codec itself never loads. Start at {@link io.github.elic4j.train.Trainer}.
 */
@NullMarked
package io.github.elic4j.train;

import org.jspecify.annotations.NullMarked;
