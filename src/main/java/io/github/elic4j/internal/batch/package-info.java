/**
 * Converts many files, on one machine or for Spark, in a way that can be interrupted and run again. Start at {@code
 * FileTask}, which is one file's part.
 */
@NullMarked
package io.github.elic4j.internal.batch;

import org.jspecify.annotations.NullMarked;
