/**
 * A network as data: its layers with their roles, its weights, and the safetensors files that they come in. Nothing
 * here computes a layer. Start at {@code Network}, then {@code Layer}.
 */
@NullMarked
package io.github.elic4j.internal.model;

import org.jspecify.annotations.NullMarked;
