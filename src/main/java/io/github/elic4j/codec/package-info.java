/** The serial coding loop, tiles and the file format. Internal. */
@NullMarked
package io.github.elic4j.codec;

import org.jspecify.annotations.NullMarked;
