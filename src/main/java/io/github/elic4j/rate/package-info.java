/** Rate estimates, picture metrics and rate-distortion curves. */
@NullMarked
package io.github.elic4j.rate;

import org.jspecify.annotations.NullMarked;
