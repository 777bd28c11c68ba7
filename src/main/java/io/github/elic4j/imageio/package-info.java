/** The ImageIO plug-in, under the format name {@code elic}. */
@NullMarked
package io.github.elic4j.imageio;

import org.jspecify.annotations.NullMarked;
