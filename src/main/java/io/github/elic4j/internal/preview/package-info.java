/**
 * Thumbnails without g_s. The first groups of latents hold a picture's coarse shapes and colours, and one linear layer, the preview
 * head, reads a small picture out of them. Start at {@code Preview}; {@code PreviewFit} finds the layer's weights.
 */
@NullMarked
package io.github.elic4j.internal.preview;

import org.jspecify.annotations.NullMarked;
