package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import java.util.Iterator;
import javax.imageio.ImageIO;

/** Picks the JDK's own reader or writer, so that results do not depend on what else is on the class path. */
public final class JdkPlugins {
    private JdkPlugins() {}

    public static <T> T among(Iterator<T> plugins, String format) throws ElicException {
        while (plugins.hasNext()) {
            T plugin = plugins.next();
            if (plugin.getClass().getModule() == ImageIO.class.getModule()) {
                return plugin;
            }
        }
        throw new ElicException(
                ElicException.Reason.MISSING_DEPENDENCY, "the JDK's " + format + " plug-in has been deregistered");
    }
}
