/** Users' picture files and folders, with their orientation and metadata. Start at {@link io.github.elic4j.files.ElicFiles}. */
@NullMarked
package io.github.elic4j.files;

import org.jspecify.annotations.NullMarked;
