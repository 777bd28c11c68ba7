/** Takes the place out of every kind of metadata. Start at {@code Places}. */
@NullMarked
package io.github.elic4j.internal.metadata.places;

import org.jspecify.annotations.NullMarked;
