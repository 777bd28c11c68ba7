/**
 * Rate estimates, picture metrics and rate-distortion curves. Start at {@link io.github.elic4j.rate.RateEstimator} or
 * {@link io.github.elic4j.rate.Metrics}.
 */
@NullMarked
package io.github.elic4j.rate;

import org.jspecify.annotations.NullMarked;
