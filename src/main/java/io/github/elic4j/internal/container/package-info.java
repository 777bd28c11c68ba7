/**
 * The bytes of an .elic file around its streams: header, chunks, tiles and checksums. docs/format.md specifies them.
 * Start at {@code Header}, then {@code ContainerReader}.
 */
@NullMarked
package io.github.elic4j.internal.container;

import org.jspecify.annotations.NullMarked;
