/**
 * A whole picture to a whole file and back: it puts the network, corrections, alpha and the container together, and
 * searches for targets. Start at {@code PictureEncoder} and {@code PictureDecoder}.
 */
@NullMarked
package io.github.elic4j.internal.picture;

import org.jspecify.annotations.NullMarked;
