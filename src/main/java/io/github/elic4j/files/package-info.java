/** Users' picture files, with their orientation, profile, EXIF and XMP: start at {@link io.github.elic4j.files.ElicFiles}. */
@NullMarked
package io.github.elic4j.files;

import org.jspecify.annotations.NullMarked;
