/**
 * What every part needs of the JVM and the system: threads, the heap, progress, and files that are written whole or not
 * at all. Start at {@code Workers} and {@code Claim}.
 */
@NullMarked
package io.github.elic4j.internal.runtime;

import org.jspecify.annotations.NullMarked;
