/** Encoding on Apache Spark, which the cluster supplies. */
@NullMarked
package io.github.elic4j.spark;

import org.jspecify.annotations.NullMarked;
