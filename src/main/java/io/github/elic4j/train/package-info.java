/**
 * Trains ELIC networks on ND4J. {@link io.github.elic4j.train.Trainer} is the entry point; no other package loads
 * ND4J.
 */
@NullMarked
package io.github.elic4j.train;

import org.jspecify.annotations.NullMarked;
