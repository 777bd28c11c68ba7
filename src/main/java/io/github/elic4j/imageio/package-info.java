/**
 * The ImageIO plug-in, under the format name {@code elic}. ImageIO finds it by itself; its settings start at {@link
 * io.github.elic4j.imageio.ElicImageIO}.
 */
@NullMarked
package io.github.elic4j.imageio;

import org.jspecify.annotations.NullMarked;
