/** {@code BufferedImage} to 8-bit rows and back: colour, alpha and profiles. Internal. */
@NullMarked
package io.github.elic4j.image;

import org.jspecify.annotations.NullMarked;
