/** The pictures and the video that follow a JPEG, and their structure. Start at {@code Trailer}. */
@NullMarked
package io.github.elic4j.internal.metadata.attachments;

import org.jspecify.annotations.NullMarked;
