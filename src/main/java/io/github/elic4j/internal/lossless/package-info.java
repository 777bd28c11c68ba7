/**
 * Coding without loss, for alpha, for pictures that are smaller that way, and for corrections. Start at {@code
 * PlaneCoder}.
 */
@NullMarked
package io.github.elic4j.internal.lossless;

import org.jspecify.annotations.NullMarked;
