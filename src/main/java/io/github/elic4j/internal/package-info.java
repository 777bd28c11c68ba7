/** Everything that is not API, and may change in any release. docs/architecture.md has the map; start at {@code latent}. */
@NullMarked
package io.github.elic4j.internal;

import org.jspecify.annotations.NullMarked;
