/**
 * Encoding on Apache Spark, which the cluster supplies. Start at {@link io.github.elic4j.spark.ElicSpark}.
 */
@NullMarked
package io.github.elic4j.spark;

import org.jspecify.annotations.NullMarked;
