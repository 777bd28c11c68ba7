/**
 * The engine's arithmetic, written twice: on the Vector API and in plain Java. Both give the same bits. Start at {@code
 * Kernels}, the interface that they share; {@code Jvm} picks one.
 */
@NullMarked
package io.github.elic4j.internal.engine.kernel;

import org.jspecify.annotations.NullMarked;
