package io.github.elic4j.imageio;

/**
 * Spring Boot creates this as an auto-configuration. ImageIO looks for plug-ins once, with the class loader of whichever
 * thread uses it first, and that may not see inside a Boot jar.
 */
public final class SpringBootRegistration {
    public SpringBootRegistration() {
        ElicImageIO.register();
    }
}
