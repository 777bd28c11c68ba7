/**
 * The pixels that ImageIO's decoders get wrong, refuse, or make up when they are missing: GIF's, BMP's, WebP's alpha and
 * some of TIFF's. Start at {@code GifPixels}, the smallest.
 *
 * <p>All throw {@code IndexOutOfBoundsException} for a truncated file and {@code IIOException} for a damaged one, and
 * leave the pixel limit to their caller.
 */
@NullMarked
package io.github.elic4j.internal.formats.decoders;

import org.jspecify.annotations.NullMarked;
