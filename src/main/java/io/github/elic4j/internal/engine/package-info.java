/**
 * Runs a network's layers on the CPU, in bands of rows and on several threads, with the same bits on every machine.
 * Start at {@code Session}; {@code Pipeline} turns layers into stages, and {@code WinogradStage} does most of the work.
 */
@NullMarked
package io.github.elic4j.internal.engine;

import org.jspecify.annotations.NullMarked;
