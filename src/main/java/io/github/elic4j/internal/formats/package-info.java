/**
 * Other people's picture files: PNG, JPEG, GIF, BMP, TIFF and WebP. Start at {@code SourceFormat}, which picks a reader
 * by a file's first bytes.
 */
@NullMarked
package io.github.elic4j.internal.formats;

import org.jspecify.annotations.NullMarked;
