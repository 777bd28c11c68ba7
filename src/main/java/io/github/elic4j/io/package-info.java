/** Writes files whole or not at all. Internal. */
@NullMarked
package io.github.elic4j.io;

import org.jspecify.annotations.NullMarked;
