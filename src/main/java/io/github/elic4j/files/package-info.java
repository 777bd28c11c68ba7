/** Users' picture files, with their orientation, profile, EXIF and XMP: start at {@code ElicFiles}. */
@NullMarked
package io.github.elic4j.files;

import org.jspecify.annotations.NullMarked;
