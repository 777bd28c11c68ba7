/**
 * Repairs the 16x16 blocks that the network cannot carry, such as dither. {@code BlockScreen} guesses which they are,
 * and {@code BlockFloor} says how good each must be. Start at {@code Corrector}, which finds what to add.
 */
@NullMarked
package io.github.elic4j.internal.correction;

import org.jspecify.annotations.NullMarked;
