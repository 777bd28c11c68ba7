package io.github.elic4j.rate.junit;

import static io.github.elic4j.rate.junit.RateAssertions.assertBdRateAtMost;
import static io.github.elic4j.rate.junit.RateAssertions.assertBitsPerPixelAtMost;
import static io.github.elic4j.rate.junit.RateAssertions.assertBytesAtMost;
import static io.github.elic4j.rate.junit.RateAssertions.assertPayloadMatchesEstimate;
import static io.github.elic4j.rate.junit.RateAssertions.assertPsnrAtLeast;
import static io.github.elic4j.rate.junit.RateAssertions.assertRateRisesWithQuality;
import static io.github.elic4j.rate.junit.RateAssertions.assertSsimulacra2AtLeast;
import static io.github.elic4j.rate.junit.RateAssertions.measureCurve;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.entropy.Gaussian;
import io.github.elic4j.internal.entropy.RangeEncoder;
import io.github.elic4j.internal.latent.LatentRun;
import io.github.elic4j.internal.latent.RunQuantiser;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.RateEstimate;
import io.github.elic4j.rate.RateEstimate.Part;
import io.github.elic4j.testing.DeafObserver;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.opentest4j.AssertionFailedError;

class RateAssertionsTest {
    private static final Coder HALF = Coder.atQuality(50);
    private static final List<Coder> LADDER = Coder.qualities(ElicModel.bundled(), 0, 50, 100);
    private static BufferedImage crop;

    @BeforeAll
    static void readPicture() throws IOException {
        crop = NamedPicture.of(Path.of("testdata/photos/coffee.png")).image().getSubimage(200, 100, 192, 176);
    }

    @ParameterizedTest
    @PictureSource("testdata/photos")
    void theBundledModelPassesOnPhotos(BufferedImage photo) throws IOException {
        assertPayloadMatchesEstimate(
                HALF.estimate(photo).orElseThrow(), RateEstimate::serialBits, Tolerance.around(0.5, 8));
        assertBitsPerPixelAtMost(0.9, HALF, photo);
        assertPsnrAtLeast(33, HALF, photo);
        assertSsimulacra2AtLeast(60, HALF, photo);
        assertRateRisesWithQuality(LADDER, photo);
    }

    @Test
    void aScoreUnderTheFloorFails() {
        failsWithTable(() -> assertSsimulacra2AtLeast(95, HALF, crop)).hasMessageContaining("under the floor of 95.0");
    }

    @Test
    void aBdRateIsTakenInTheMetricThatIsNamed() throws IOException {
        List<NamedPicture> pictures = List.of(NamedPicture.of("photo", Samples.photo(256, 192)));
        List<Coder> perceptual = Coder.qualities(ElicModel.perceptual(), 20, 45, 70);
        RateCurve compact = measureCurve(LADDER, pictures);
        assertBdRateAtMost(-10, Metric.SSIMULACRA2, compact, perceptual, pictures);
        assertThatThrownBy(() -> assertBdRateAtMost(0, compact, perceptual, pictures))
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void aCoderWithWrongTablesFails() throws IOException {
        assertPayloadMatchesEstimate(new Recoder(1, 0), crop);
        failsWithTable(() -> assertPayloadMatchesEstimate(new Recoder(1.5f, 0), crop))
                .hasMessageContaining("allowed is 2.0% plus 8 bytes above");
    }

    @Test
    void aCoderThatBreaksItsBudgetByOneByteFails() throws IOException {
        int bytes = HALF.encode(crop).length;
        assertBytesAtMost(bytes, HALF, crop);
        failsWithTable(() -> assertBytesAtMost(bytes, new Recoder(1, 1), crop))
                .hasMessageContaining((bytes + 1) + " bytes, over the budget of " + bytes);
        failsWithTable(() -> assertBitsPerPixelAtMost(0.1, HALF, crop));
    }

    @Test
    void anEstimateThatIsTooHighFailsOnlyWhenTwoSided() throws IOException {
        RateEstimate estimate = HALF.estimate(crop).orElseThrow();
        assertPayloadMatchesEstimate(estimate, RateEstimate::proxyBits, Tolerance.above(1, 0));
        failsWithTable(() -> assertPayloadMatchesEstimate(estimate, RateEstimate::proxyBits, Tolerance.around(1, 0)));
    }

    @Test
    void aLowPsnrAndAFallingRateFail() {
        failsWithTable(() -> assertPsnrAtLeast(45, HALF, crop)).hasMessageContaining("under the floor of 45");
        failsWithTable(() -> assertRateRisesWithQuality(List.of(LADDER.get(0), HALF, HALF), crop))
                .hasMessageContaining("does not rise");
    }

    @Test
    void bdRateIsHeldAgainstAStoredCurve(@TempDir Path folder) throws IOException {
        List<NamedPicture> pictures = List.of(NamedPicture.of("crop", crop));
        RateCurve stored = RateCurve.read(Files.writeString(
                folder.resolve("curve.json"), measureCurve(LADDER, pictures).toJson()));
        assertBdRateAtMost(0.01, stored, LADDER, pictures);
        failsWithTable(() -> assertBdRateAtMost(-1, stored, LADDER, pictures)).hasMessageContaining("psnr-rgb");
        assertThatThrownBy(() -> assertBdRateAtMost(50, stored, List.of(Coder.jpeg(30), Coder.jpeg(90)), pictures))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContaining("over the limit of 50");
        assertThatThrownBy(() -> assertBdRateAtMost(50, stored, List.of(HALF), pictures))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContaining("shares no range");
    }

    @Test
    void aDamagedOrMissingPictureIsNeverPassedOver(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "no picture");
        assertThatIOException().isThrownBy(() -> NamedPicture.in(folder)).withMessageContaining("no pictures");
        Files.createFile(folder.resolve("empty.PNG"));
        Files.copy(Path.of("testdata/photos/rocket.jpg"), folder.resolve("rocket.dat"));
        List<NamedPicture> pictures = NamedPicture.in(folder);
        assertThat(pictures).extracting(NamedPicture::name).containsExactly("empty.PNG", "rocket.dat");
        assertThatThrownBy(() -> measureCurve(List.of(Coder.jpeg(50)), pictures))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContaining("empty.PNG: the file is empty");
    }

    private static AbstractThrowableAssert<?, ?> failsWithTable(ThrowingCallable assertion) {
        return assertThatThrownBy(assertion)
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContainingAll("serialBits", "group 0 anchors", "group 4 others");
    }

    /** Range-codes y's real symbols with tables that are too wide by a factor, and pads its files. */
    private record Recoder(float widening, int padding) implements Coder {
        @Override
        public String name() {
            return "recoder";
        }

        @Override
        public byte[] encode(BufferedImage picture) throws IOException {
            byte[] file = HALF.encode(picture);
            return Arrays.copyOf(file, file.length + padding);
        }

        @Override
        public BufferedImage decode(byte[] file) throws IOException {
            return HALF.decode(Arrays.copyOf(file, file.length - padding));
        }

        @Override
        public Optional<RateEstimate> estimate(BufferedImage picture) throws IOException {
            List<Part> parts =
                    new ArrayList<>(HALF.estimate(picture).orElseThrow().parts());
            RangeEncoder[] passes = new RangeEncoder[parts.size() - 1];
            Arrays.setAll(passes, pass -> new RangeEncoder());
            recoding(passes)
                    .watch(
                            picture,
                            ElicCodec.builder().model(ElicModel.bundled()).build(),
                            EncodeOptions.quality(50));
            for (int i = 1; i < parts.size(); i++) {
                Part part = parts.get(i);
                int bytes = passes[i - 1].finish().length;
                parts.set(i, new Part(part.name(), part.proxyBits(), part.parallelBits(), part.serialBits(), bytes));
            }
            long fileBytes = parts.stream().mapToLong(Part::payloadBytes).sum();
            return Optional.of(new RateEstimate(picture.getWidth(), picture.getHeight(), parts, fileBytes));
        }

        private DeafObserver recoding(RangeEncoder[] passes) {
            return new DeafObserver() {
                @Override
                public void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes) {
                    for (int i = 0; i < run.length(); i++) {
                        run.tables[i] = Gaussian.index(widening * run.scales[i]);
                    }
                    quantiser.write(run, passes[2 * run.group + run.pass]);
                }
            };
        }
    }
}
