/**
 * The picture inside a lossy WebP: one VP8 key frame, as RFC 6386 defines it. Start at {@code Vp8Decoder}.
 *
 * <p>TwelveMonkeys cannot give libwebp's pixels. It repeats chroma and clips, and it hands over each block before the
 * loop filter has finished with it.
 */
@NullMarked
package io.github.elic4j.internal.formats.lossy;

import org.jspecify.annotations.NullMarked;
