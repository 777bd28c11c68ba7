/**
 * The range coder, and the probabilities that it codes y and z with. Start at {@code SymbolTable}, which joins the two.
 */
@NullMarked
package io.github.elic4j.internal.entropy;

import org.jspecify.annotations.NullMarked;
