/**
 * The coded blocks of a JPEG, as ITU-T T.81 defines them. Start at {@code JpegScans}.
 *
 * <p>The JDK makes the pixels. This package does the two things that it cannot: telling where a picture with no end marker ends, and
 * reading a progressive picture without drawing all of it after each scan.
 */
@NullMarked
package io.github.elic4j.internal.formats.jpeg;

import org.jspecify.annotations.NullMarked;
