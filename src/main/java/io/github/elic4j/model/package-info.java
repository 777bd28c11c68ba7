/** The network as data: layers, weights and their file format. Internal. */
@NullMarked
package io.github.elic4j.model;

import org.jspecify.annotations.NullMarked;
