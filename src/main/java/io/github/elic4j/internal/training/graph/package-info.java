/**
 * Networks as graphs of ND4J operations, with their gradients. Start at {@code Graph}; {@code Layers} builds one from a
 * model, and {@code Program} runs it.
 */
@NullMarked
package io.github.elic4j.internal.training.graph;

import org.jspecify.annotations.NullMarked;
