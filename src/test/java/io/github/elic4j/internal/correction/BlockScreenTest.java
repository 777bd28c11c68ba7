package io.github.elic4j.internal.correction;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BlockScreenTest {
    /** A longer search: {@code mvn test -Dtest=BlockScreenTest -Dscreen.pictures=300 -Dscreen.seed=2000}. */
    private static final int PICTURES = Integer.getInteger("screen.pictures", 12);
    /** Seed 1014 has grey dither that only just fails at quality 0. */
    private static final int FIRST_SEED = Integer.getInteger("screen.seed", 1008);

    private static final List<BufferedImage> PHOTOS =
            List.of("astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg").stream()
                    .map(name -> Samples.read(Path.of("testdata/photos", name)))
                    .toList();

    @ParameterizedTest
    @EnumSource
    void noFailingBlockIsMissedInASeededSearch(BuiltIn model) throws IOException {
        int failing = 0;
        List<String> missed = new ArrayList<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + PICTURES; seed++) {
            BufferedImage image = subject(seed);
            int quality = seed % 6 * 20;
            byte[] file = ElicCodec.builder()
                    .model(CodingModel.of(model).toPublic())
                    .build()
                    .encode(image, EncodeOptions.quality(quality).withNetworkOnly(true));
            double[] psnrs = Samples.blockPsnrs(image, Elic.decode(file));
            boolean[] suspects = suspects(image, model, quality);
            for (int block = 0; block < psnrs.length; block++) {
                if (psnrs[block] < Samples.floor(quality)) {
                    failing++;
                    if (!suspects[block]) {
                        missed.add("seed " + seed + ", block " + block + ": " + psnrs[block] + " dB");
                    }
                }
            }
        }
        System.out.println(model + ": " + failing + " failing blocks in " + PICTURES + " pictures");
        assertThat(missed).as("of %d failing blocks", failing).isEmpty();
        assertThat(failing).isGreaterThan(10 * PICTURES);
    }

    /** A patched crop of any size; some are grey, and some show only through a ragged mask. */
    private static BufferedImage subject(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        BufferedImage photo = PHOTOS.get(random.nextInt(PHOTOS.size()));
        int width = random.nextInt(240, 300);
        int height = random.nextInt(240, 300);
        BufferedImage image = HardPictures.patched(
                photo.getSubimage(
                        random.nextInt(photo.getWidth() - width),
                        random.nextInt(photo.getHeight() - height),
                        width,
                        height),
                seed);
        return Samples.drawn(width, height, BufferedImage.TYPE_INT_ARGB, (x, y) -> switch (seed % 5) {
            case 0 -> 0xff000000 | (image.getRGB(x, y) & 255) * 0x010101;
            case 1 -> image.getRGB(x, y) & ((x + 2 * y) % 101 < 50 ? -1 : 0xffffff);
            default -> image.getRGB(x, y);
        });
    }

    @ParameterizedTest
    @EnumSource
    void anOrdinaryPhotographHasNoSuspects(BuiltIn model) {
        boolean[] suspects = suspects(PHOTOS.get(1).getSubimage(0, 0, 448, 288), model, 60);
        assertThat(IntStream.range(0, suspects.length).filter(block -> suspects[block]))
                .isEmpty();
    }

    private static boolean[] suspects(BufferedImage image, BuiltIn model, double quality) {
        PixelReader pixels = PixelReader.of(image);
        Layout layout = new Layout(pixels.width(), pixels.height(), Layout.Colour.RGB, pixels.hasAlpha());
        try (Workers workers = new Workers(Runnable::run, 1)) {
            return BlockScreen.suspects(layout, pixels, model, Quality.of(quality), workers);
        }
    }
}
