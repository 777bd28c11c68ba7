/**
 * Trains a network on ND4J. Start at {@code Run}, the loop over steps, and then {@code Objective}, the loss of one step.
 *
 * <p>The contexts that predict a latent may read either of two things, and that is the difference between the two loops:
 *
 * <pre>
 *  OpenLoop:    ŷ = round(y) ─────────────────────────────► contexts ─► σ, μ      all groups side by side
 *  ClosedLoop:  μ of anchors ─► ŷ of anchors ─► contexts ─► σ, μ ─► ŷ ─► next group
 * </pre>
 *
 * <p>{@code ClosedLoop} computes what the coder's {@code SerialLoop} does. The package {@code latent} has the full diagram.
 */
@NullMarked
package io.github.elic4j.internal.training;

import org.jspecify.annotations.NullMarked;
