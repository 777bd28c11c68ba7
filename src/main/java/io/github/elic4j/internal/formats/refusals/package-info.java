/**
 * Sound files that are not converted, each refused as {@code UNSUPPORTED} with its cause: those that no decoder here
 * reads, and those that one picture of 8-bit RGBA would wreck. Start at {@code SampleRange}.
 */
@NullMarked
package io.github.elic4j.internal.formats.refusals;

import org.jspecify.annotations.NullMarked;
