package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.elic4j.internal.engine.Analysis;
import io.github.elic4j.internal.engine.Engine;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Maps;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Jvms;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other JVMs, started with other flags, must write the same bytes and decode the committed files to the same pixels. */
class SameBitsTest {
    private static final String VECTORS = Jvms.VECTORS;
    private static String here;

    @BeforeAll
    static void computeHere() throws IOException {
        here = fingerprint(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Dthreads=1",
                VECTORS + " -Dthreads=7 -Delic4j.bandPatches=1",
                VECTORS + " -XX:UseAVX=2 -XX:+UseCompactObjectHeaders",
                VECTORS + " -XX:MaxVectorSize=16",
                VECTORS + " -XX:-UseFMA",
                VECTORS + " -XX:TieredStopAtLevel=1"
            })
    void onThisJdk(String flags) throws Exception {
        assertThat(Jvms.run(flags, SameBitsTest.class)).isEqualTo(here);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dthreads=2", VECTORS})
    void onAnotherJdk(String flags) throws Exception {
        String home = System.getenv("OTHER_JAVA_HOME");
        assumeTrue(home != null && !home.isEmpty(), "OTHER_JAVA_HOME names no second JDK");
        assertThat(Jvms.runOn(home, flags, SameBitsTest.class)).isEqualTo(here);
    }

    public static void main(String[] args) throws IOException {
        System.out.println(fingerprint(Integer.getInteger("threads", 2)));
    }

    private static String fingerprint(int threads) throws IOException {
        ElicCodec codec = ElicCodec.builder().threads(threads).build();
        BufferedImage photo =
                ImageIO.read(new File("testdata/photos/coffee.png")).getSubimage(200, 90, 150, 97);
        byte[] encoded = codec.encode(photo, EncodeOptions.quality(83));
        List<Integer> hashes = new ArrayList<>(List.of(Arrays.hashCode(encoded), pixels(codec, encoded)));
        // Two rows of tiles are coded beside g_a and g_s, and two in a row at once.
        byte[] tall = codec.encode(Samples.photo(16, 1040));
        hashes.add(Arrays.hashCode(codec.encode(Samples.photo(1040, 16))));
        hashes.addAll(List.of(Arrays.hashCode(tall), pixels(codec, tall)));
        // A score target's bytes depend on every bit of the score.
        hashes.add(Double.hashCode(Metrics.ssimulacra2(photo, codec.decode(encoded))));
        hashes.add(cornerOfALargePicture(threads));
        try (Stream<Path> files = Files.walk(Path.of("testdata/format"))) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(".elic")).sorted().toList()) {
                hashes.add(pixels(codec, Files.readAllBytes(file)));
            }
        }
        return hashes.toString();
    }

    /** Only a large picture takes the merged first layers, and a whole one would be slow under some of these flags. */
    private static int cornerOfALargePicture(int threads) throws IOException {
        try (Workers workers = new Workers(Workers.daemonExecutor(), threads);
                Session session = new Engine(BuiltIn.COMPACT.network(), null).open(Quality.of(83), workers)) {
            FeatureMap y = new Analysis(
                            session,
                            Rect.ofSize(4096, 4096),
                            Rect.ofSize(32, 32),
                            PixelReader.of(Samples.photo(32, 32)))
                    .rows(0, 2);
            return Arrays.hashCode(Maps.planar(2, 2, y.channels(), (i, j, c) -> y.get(i, j, c) + 0f));
        }
    }

    private static int pixels(ElicCodec codec, byte[] file) throws IOException {
        BufferedImage image = codec.decode(file, DecodeOptions.defaults().withStoredProfile(true));
        return Arrays.hashCode(image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (int[]) null));
    }
}
