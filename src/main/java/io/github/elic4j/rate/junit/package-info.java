/**
 * Assertions on rate and distortion for JUnit Jupiter, which the user's own test class path supplies. Start at {@link
 * io.github.elic4j.rate.junit.RateAssertions}.
 */
@NullMarked
package io.github.elic4j.rate.junit;

import org.jspecify.annotations.NullMarked;
