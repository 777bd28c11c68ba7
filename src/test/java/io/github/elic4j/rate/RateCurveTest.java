package io.github.elic4j.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.rate.RateCurve.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RateCurveTest {
    @TempDir
    Path folder;

    /** Expected values here and below are from SciPy's PchipInterpolator.integrate. */
    @ParameterizedTest
    @CsvSource({
        "VTM, JPEG, -67.58558196",
        "ELIC (paper), VTM, -7.02171803",
        "WebP, BPG 4:4:4, 44.19303056",
        "JPEG 2000, DCAE, 132.91010299"
    })
    void bdRateMatchesSciPy(String name, String anchor, double expected) throws IOException {
        assertThat(published(name).bdRate(published(anchor))).hasValueCloseTo(expected, within(1e-7));
    }

    @Test
    void bdRateMatchesSciPyWhereTheEndSlopesAreLimited() {
        assertThat(curve(0.1, 28, 0.11, 31, 0.9, 32, 1, 40).bdRate(curve(0.2, 27, 2, 39)))
                .hasValueCloseTo(-31.88158217, within(1e-7));
        assertThat(curve(0.1, 28, 0.9, 29, 0.95, 38, 3, 39).bdRate(curve(0.2, 27, 2, 41)))
                .hasValueCloseTo(52.68671495, within(1e-7));
    }

    @Test
    void orderRepeatsAndBeatenPointsDoNotMatter() {
        assertThat(curve(1, 40, 0.1, 28, 0.6, 33, 0.5, 34, 0.5, 34).bdRate(curve(0.2, 28, 1, 34, 2, 40)))
                .hasValueCloseTo(-50.0, within(1e-9));
    }

    @Test
    void curvesWithoutASharedRangeHaveNoBdRate() {
        assertThat(curve(0.1, 20, 0.2, 25).bdRate(curve(0.3, 30, 1, 35))).isEmpty();
        assertThat(curve(0.5, 32).bdRate(curve(0.3, 30, 1, 35))).isEmpty();
    }

    @Test
    void readsWhatItWrites() throws IOException {
        RateCurve curve = new RateCurve("a \"b\"", List.of(new Point(0.25, 30, 0.95), new Point(1, 38, 0.99)));
        assertThat(RateCurve.read(file(curve.toJson()))).isEqualTo(curve);
    }

    @Test
    void readsCompressAisOlderKeysAfterAByteOrderMark() throws IOException {
        Path file = file("\ufeff{\"results\": {\"psnr\": [28.5], \"ms-ssim\": [0.92], \"bpp\": [0.11]}}");
        assertThat(RateCurve.read(file)).isEqualTo(new RateCurve("curve", List.of(new Point(0.11, 28.5, 0.92))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{}",
                "[1]",
                "{\"a\": 1",
                "{\"bpp\": [1, 2], \"psnr\": [30]}",
                "{\"bpp\": [0], \"psnr\": [30]}",
                "{\"bpp\": [null], \"psnr\": [30]}",
                "{\"bpp\": [\"x\"], \"psnr\": [30]}",
                "{\"a\": {\"bpp\": [1], \"psnr\": [30]}, \"b\": {\"bpp\": [1], \"psnr\": [30]}}"
            })
    void namesAFileThatIsNotOneCurve(String text) {
        assertThatIOException().isThrownBy(() -> RateCurve.read(file(text))).withMessageContaining("curve.json");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("curve.json"), text);
    }

    private static RateCurve published(String name) throws IOException {
        return RateCurve.readAll(Path.of("testdata/vectors/kodak-anchors.json")).stream()
                .filter(curve -> curve.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static RateCurve curve(double... ratesAndPsnrs) {
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < ratesAndPsnrs.length; i += 2) {
            points.add(new Point(ratesAndPsnrs[i], ratesAndPsnrs[i + 1]));
        }
        return new RateCurve("test", points);
    }
}
