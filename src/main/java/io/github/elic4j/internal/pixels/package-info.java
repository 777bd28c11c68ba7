/**
 * Any {@code BufferedImage} as rows of 8-bit samples and back, with its colour and alpha. Start at {@code PixelReader}
 * and {@code PixelWriter}.
 */
@NullMarked
package io.github.elic4j.internal.pixels;

import org.jspecify.annotations.NullMarked;
