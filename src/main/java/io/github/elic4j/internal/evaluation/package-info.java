/**
 * Measures codecs on a set of pictures, and shows the results as tables, charts and a page. Start at {@code
 * Evaluation}.
 */
@NullMarked
package io.github.elic4j.internal.evaluation;

import org.jspecify.annotations.NullMarked;
