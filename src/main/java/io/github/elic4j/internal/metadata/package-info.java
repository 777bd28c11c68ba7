/**
 * What files hold beside their pixels, and how it must change when a picture is turned or cut. Start at {@code Exif}.
 */
@NullMarked
package io.github.elic4j.internal.metadata;

import org.jspecify.annotations.NullMarked;
