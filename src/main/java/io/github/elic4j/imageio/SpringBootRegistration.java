package io.github.elic4j.imageio;

import java.util.HashSet;
import java.util.Set;

/**
 * Spring Boot creates this as an auto-configuration. ImageIO looks for plug-ins once, with the class loader of whichever
 * thread uses it first, and that may not see inside a Boot jar.
 */
public final class SpringBootRegistration implements AutoCloseable {
    /** One application may have several contexts. */
    private static final Set<SpringBootRegistration> OPEN = new HashSet<>();

    public SpringBootRegistration() {
        synchronized (OPEN) {
            OPEN.add(this);
            ElicImageIO.register();
        }
    }

    /** Spring calls this as the context closes. On the JVM's own class path the plug-in stays, for the code that outlives the context. */
    @Override
    public void close() {
        synchronized (OPEN) {
            OPEN.remove(this);
            if (OPEN.isEmpty() && getClass().getClassLoader() != ClassLoader.getSystemClassLoader()) {
                ElicImageIO.unregister();
            }
        }
    }
}
