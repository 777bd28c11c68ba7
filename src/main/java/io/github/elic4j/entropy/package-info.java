/** The range coder and its probability tables. Internal. */
@NullMarked
package io.github.elic4j.entropy;

import org.jspecify.annotations.NullMarked;
