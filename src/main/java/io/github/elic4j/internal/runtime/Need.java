package io.github.elic4j.internal.runtime;

import java.util.HashMap;
import java.util.Map;

/**
 * The heap that some work takes, foreseen from sizes alone.
 *
 * @param work names it in a refusal
 * @param least what the heap must hold for it to have a chance, weights and the caller's own picture included
 * @param most what it may allocate for itself
 * @param shared what it uses together with other calls, such as packed weights; equal keys are counted once
 */
public record Need(String work, long least, long most, Map<Object, Long> shared) {
    public static final Need NOTHING = new Need("", 0, 0);

    public Need(String work, long least, long most) {
        this(work, least, most, Map.of());
    }

    /** Both, under this one's name. */
    public Need plus(Need other) {
        Map<Object, Long> both = new HashMap<>(shared);
        both.putAll(other.shared);
        return new Need(work, least + other.least, most + other.most, both);
    }

    /** With an allocation that is not certain to be made. */
    public Need plusPerhaps(long bytes) {
        return new Need(work, least, most + bytes, shared);
    }

    long mostWithShared() {
        return most + shared.values().stream().mapToLong(bytes -> bytes).sum();
    }
}
