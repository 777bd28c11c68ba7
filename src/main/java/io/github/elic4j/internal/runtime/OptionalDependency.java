package io.github.elic4j.internal.runtime;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;

/** Says what to add when a part of elic4j is used without the library behind it. */
public final class OptionalDependency {
    private OptionalDependency() {}

    /**
     * Loads a class of an optional library, without initialising it.
     *
     * @param purpose what needs it, such as "reading TIFF"
     * @param artifact its Maven coordinates
     */
    public static Class<?> require(String className, String purpose, String artifact) throws ElicException {
        try {
            return Class.forName(className, false, OptionalDependency.class.getClassLoader());
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw new ElicException(
                    Reason.MISSING_DEPENDENCY, purpose + " needs " + artifact + "; add it to your dependencies", e);
        }
    }
}
