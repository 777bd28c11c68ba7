/** Charts, heat maps and the evaluation's HTML page. Internal. */
@NullMarked
package io.github.elic4j.report;

import org.jspecify.annotations.NullMarked;
