/**
 * From a picture's latents to symbols and back. This is where the project's one big idea lives.
 *
 * <pre>
 *  SerialLoop: what the coder does                  OpenLoop: what training may do
 *
 *  hyper ─────┬───────────┬───────────┬─ …          y ─► round(y), all groups at once
 *             ▼           ▼           ▼                        │
 *          group 0     group 0     group 1          hyper ─┬───┴─────┬─────────┬─ …
 *          anchors     others      anchors                 ▼         ▼         ▼
 *           μ, σ   ┌─►  μ, σ   ┌─►  μ, σ                group 0   group 1   group 2
 *             ▼    │      ▼    │      ▼                  μ, σ      μ, σ      μ, σ
 *    round(y-μ)+μ ─┘      ŷ ───┘      ŷ ─► …
 * </pre>
 *
 * <p>Both loops ask one {@code EntropyModel} for μ and σ, and differ in what they give it as context. Start at {@code SerialLoop}, then read
 * {@code OpenLoop} beside it. {@code NetworkCoder} runs them over a whole picture, tile by tile. The package {@code training} has the same
 * pair, as graphs with gradients.
 */
@NullMarked
package io.github.elic4j.internal.latent;

import org.jspecify.annotations.NullMarked;
