/**
 * How close a decoded picture is to its original. Each metric takes a few rows at a time. Start at {@code Psnr}, the
 * simplest.
 */
@NullMarked
package io.github.elic4j.internal.metrics;

import org.jspecify.annotations.NullMarked;
