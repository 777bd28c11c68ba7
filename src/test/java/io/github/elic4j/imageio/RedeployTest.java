package io.github.elic4j.imageio;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.github.elic4j.Elic;
import io.github.elic4j.testing.Jvms;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.imageio.ImageIO;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Stands in for a web container: elic4j is not on its class path, and each deployment has a class loader that is closed afterwards. */
class RedeployTest {
    @ParameterizedTest
    @ValueSource(strings = {"unregistered", "spring", "forgotten"})
    void tenDeploymentsLeaveImageIoWholeAndTheirClassesCollectable(String ending) throws Exception {
        String library = locationOf(Elic.class)
                + File.pathSeparator
                + locationOf(Gson.class)
                + File.pathSeparator
                + locationOf(LoggerFactory.class);
        assertThat(Jvms.runWithClassPath(locationOf(Container.class), Jvms.VECTORS, Container.class, ending, library))
                .isEqualTo("sound");
    }

    private static String locationOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    /** It may name nothing but the JDK. */
    static final class Container {
        private static final String PACKAGE = "io.github.elic4j.imageio.";

        public static void main(String[] args) throws Exception {
            ImageIO.scanForPlugins();
            List<Reference<ClassLoader>> loaders = new ArrayList<>();
            for (int round = 0; round < 10; round++) {
                // Loading a model takes a second, so most rounds read a file that needs none, and some read nothing.
                loaders.add(deploy(args[0], args[1], round == 1 ? "rgb" : round % 2 == 0 ? "exact-rgb" : null));
                read("rgb.png");
            }
            // Nothing has replaced the last of the forgotten ones.
            List<Reference<ClassLoader>> ended = loaders.subList(0, args[0].equals("forgotten") ? 9 : 10);
            // Idle threads end by themselves.
            for (int tries = 0; tries < 300 && !ended.stream().allMatch(loader -> loader.refersTo(null)); tries++) {
                System.gc();
                Thread.sleep(200);
            }
            System.out.println(ended.stream().allMatch(loader -> loader.refersTo(null)) ? "sound" : "leaked");
        }

        private static Reference<ClassLoader> deploy(String ending, String library, String picture) throws Exception {
            List<URL> jars = new ArrayList<>();
            for (String jar : library.split(File.pathSeparator)) {
                jars.add(Path.of(jar).toUri().toURL());
            }
            try (URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new))) {
                Thread.currentThread().setContextClassLoader(loader);
                Class<?> plugIn = loader.loadClass(PACKAGE + "ElicImageIO");
                AutoCloseable stop = () -> {};
                if (ending.equals("spring")) {
                    stop = (AutoCloseable) loader.loadClass(PACKAGE + "SpringBootRegistration")
                            .getConstructor()
                            .newInstance();
                } else {
                    plugIn.getMethod("register").invoke(null);
                }
                if (ImageIO.getImageReadersByFormatName("elic")
                                .next()
                                .getClass()
                                .getClassLoader()
                        != loader) {
                    throw new AssertionError("an old deployment still reads");
                }
                if (picture != null) {
                    read(picture + ".elic");
                }
                stop.close();
                if (ending.equals("unregistered")) {
                    plugIn.getMethod("unregister").invoke(null);
                }
                Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
                return new WeakReference<>(loader);
            }
        }

        private static void read(String name) throws IOException {
            Objects.requireNonNull(ImageIO.read(new File("testdata/format", name)), name);
        }
    }
}
