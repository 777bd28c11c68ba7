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

    /** On the JVM's class path or a container's shared one, the plug-in also serves code that outlives this application. */
    private final boolean endsWithApplication =
            getClass().getClassLoader() == Thread.currentThread().getContextClassLoader()
                    && getClass().getClassLoader() != ClassLoader.getSystemClassLoader();

    public SpringBootRegistration() {
        synchronized (OPEN) {
            OPEN.add(this);
            ElicImageIO.register();
        }
    }

    /** Spring calls this as the context closes. */
    @Override
    public void close() {
        synchronized (OPEN) {
            OPEN.remove(this);
            if (OPEN.isEmpty() && endsWithApplication) {
                ElicImageIO.unregister();
            }
        }
    }
}
