/** Writes PNG, JPEG and TIFF, each with all the metadata that it can hold. Start at {@code PngWriter}. */
@NullMarked
package io.github.elic4j.internal.formats.writers;

import org.jspecify.annotations.NullMarked;
