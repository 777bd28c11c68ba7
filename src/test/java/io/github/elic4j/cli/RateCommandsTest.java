package io.github.elic4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Folders;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RateCommandsTest {
    private static final String ANCHORS = "testdata/vectors/kodak-anchors.json";
    private static final String NAME = "<img src=x onerror=\"a\">&.png";

    @TempDir
    Path root;

    private Path folder;
    private BufferedImage crop;

    @BeforeEach
    void writePicture() throws IOException {
        folder = Files.createDirectory(root.resolve("pictures"));
        crop = ImageIO.read(new File("testdata/photos/coffee.png")).getSubimage(200, 100, 192, 176);
        ImageIO.write(crop, "png", folder.resolve(NAME).toFile());
    }

    @Test
    void estimatePrintsJsonAndDrawsAMapWithALegend() throws IOException {
        Path map = root.resolve("map.png");
        JsonObject json = json(Terminal.run("estimate", folder.resolve(NAME), "-q", 30, "--json", "--map", map));
        assertThat(json.keySet()).contains("proxyBits", "parallelBits", "serialBits", "payloadBytes", "parts");
        assertThat(json.get("fileBytes").getAsInt())
                .isEqualTo(Elic.encode(crop, EncodeOptions.quality(30).withNetworkOnly(true)).length);
        assertThat(ImageIO.read(map.toFile()).getHeight()).isGreaterThan(crop.getHeight());
        assertThat(Terminal.run("estimate", folder.resolve(NAME), "--map", map).err())
                .contains("--force");
    }

    @Test
    void estimateWritesTheLatentsOfEitherLoop() throws IOException {
        for (String loop : List.of("closed", "open")) {
            Path file = root.resolve(loop + ".safetensors");
            JsonObject json =
                    json(Terminal.run("estimate", folder.resolve(NAME), "--json", "--latents", file, "--loop", loop));
            Map<String, Tensor> tensors = Safetensors.read(file).tensors();
            assertThat(tensors.get("means").shape()).containsExactly(1, 320, 11, 12);
            double bits = 0;
            for (String part : List.of("y_bits", "z_bits")) {
                for (float value : tensors.get(part).floats()) {
                    bits += value;
                }
            }
            assertThat(bits)
                    .isCloseTo(
                            json.get(loop.equals("open") ? "proxyBits" : "serialBits")
                                    .getAsDouble(),
                            within(0.01));
        }
    }

    @Test
    void evalsJsonHoldsRealFilesAndReadsBack() throws IOException {
        Terminal run = Terminal.run("eval", folder, "-q", "70,20", "--json");
        RateCurve curve = RateCurve.read(Files.write(root.resolve("ours.json"), run.bytes()));
        byte[] file = Elic.encode(crop, EncodeOptions.quality(70));
        BufferedImage back = Elic.decode(file);
        assertThat(curve.points().get(1))
                .isEqualTo(new RateCurve.Point(
                        8.0 * file.length / 192 / 176,
                        Metrics.psnr(crop, back),
                        Metrics.msSsim(crop, back),
                        Metrics.ssimulacra2(crop, back)));
        assertThat(json(run).getAsJsonObject("bd-rate").get("JPEG (JDK)").getAsDouble())
                .isLessThan(-30);
        assertThat(curve.pictures()).containsExactly(Map.entry(NAME, curve.points()));
        assertThat(Terminal.run("eval", folder, "-q", "20,70", "--against", root.resolve("ours.json"))
                        .out())
                .containsPattern("elic4j +pictures( +[+-]0.0%){3}");
    }

    @Test
    void theReportIsSelfContainedAndKeepsNamesAsText() throws IOException {
        Path report = root.resolve("report.html");
        Terminal run = Terminal.run("eval", folder, "-q", "10,60", "--against", ANCHORS, "--report", report);
        assertThat(run.status()).isZero();
        String page = Files.readString(report);
        assertThat(page)
                .contains("&lt;img src=x onerror=&quot;a&quot;&gt;&amp;.png", "VTM")
                .doesNotContain(NAME, "http:", "https:");
        assertThat(page.split("src=\"data:image/png"))
                .as("three charts and three crops")
                .hasSize(7);
    }

    @Test
    void theReportShowsEveryModel() throws IOException {
        Path report = root.resolve("report.html");
        Terminal run = Terminal.run(
                "eval", folder, "-q", "30,60", "--model=perceptual", "--model=bundled", "--report", report);
        assertThat(Files.readString(report))
                .contains("<figcaption>perceptual, quality", "<figcaption>bundled, target", "<figcaption>JPEG");
        assertThat(run.err()).contains("perceptual has 2 points, so its BD-rates are rough");
    }

    @Test
    void evalComparesPictureByPictureWhereTheRivalsAreKnown() throws IOException {
        Path anchors = Path.of("testdata/vectors/kodak-perceptual-anchors.json");
        Terminal others = Terminal.run("eval", folder, "-q", "50", "--against", anchors);
        assertThat(others.err())
                .contains("avif has results for 0 of these 1 pictures", "elic4j has one point, too few");
        assertThat(others.out()).contains("too few points");

        Path picture = Fixtures.outsideImages("kodak").resolve("kodim23.png");
        JsonObject bdRates = json(Terminal.run("eval", picture, "-q", "10,35,60,85", "--against", anchors, "--json"))
                .getAsJsonObject("bd-rate-by-metric");
        assertThat(bdRates.getAsJsonObject("avif").get("ssimulacra2").getAsDouble())
                .isBetween(-60.0, -30.0);
        assertThat(bdRates.getAsJsonObject("jxl").keySet()).containsExactlyInAnyOrder("ssimulacra2", "ms-ssim", "psnr");
    }

    @Test
    void evalNamesWhatTheMeansLeaveOut() throws IOException {
        String alone = Terminal.run("eval", folder, "-q", "20,70").out();
        ImageIO.write(
                new BufferedImage(40, 40, BufferedImage.TYPE_INT_ARGB),
                "png",
                folder.resolve("blank.png").toFile());
        Files.createFile(folder.resolve("empty.jpg"));
        Files.writeString(folder.resolve("README.txt"), "Not a picture.");
        Terminal run = Terminal.run("eval", folder, "-q", "20,70");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo(alone);
        assertThat(run.err())
                .contains("empty.jpg: the file is empty", "blank.png came back exactly")
                .doesNotContain("README");
    }

    @Test
    void singleRateCheckpointsMakeOneCurve() throws IOException {
        Path low = checkpoint(0.2f);
        Path high = checkpoint(0.5f);
        JsonObject json =
                json(Terminal.run("eval", folder, "--model", low, "--model", high, "--network-only", "--json"));
        JsonArray rates = json.getAsJsonObject("results").getAsJsonArray("bpp");
        byte[] file = ElicCodec.builder()
                .model(ElicModel.load(high))
                .build()
                .encode(crop, EncodeOptions.defaults().withNetworkOnly(true));
        assertThat(rates).hasSize(2).doesNotHaveDuplicates();
        assertThat(rates.get(1).getAsDouble()).isEqualTo(8.0 * file.length / 192 / 176);
        assertThat(Terminal.run("eval", folder, "--model", low, "-q", 50).err()).contains("single rate");
    }

    @Test
    void evalReproducesTheKodakBdRates() {
        JsonObject bdRates = json(Terminal.run(
                        "eval",
                        Fixtures.outsideImages("kodak"),
                        "--model=bundled",
                        "--quantiser=rounding",
                        "-q",
                        "0,33,67,100",
                        "--against",
                        ANCHORS,
                        "--json"))
                .getAsJsonObject("bd-rate");
        Map.of("JPEG (JDK)", -62, "WebP", -41, "BPG 4:4:4", -16, "VTM", 4, "ELIC (paper)", 13)
                .forEach((name, percent) ->
                        assertThat(bdRates.get(name).getAsDouble()).as(name).isCloseTo(percent, within(2.0)));
    }

    @Test
    void foldersGoThereAndBackAndBadFilesSetTheStatus() throws IOException {
        Path in = Folders.mixed(root.resolve("in"));
        Terminal encode = Terminal.run("encode", in, root.resolve("elic"), "-q", 20);
        assertThat(encode.status()).isEqualTo(1);
        assertThat(encode.err()).contains("elic: cut.jpg: ", "elic: empty.png: ", "100%");
        assertThat(encode.out()).contains("4 converted, 1 kept, 0 finished earlier, 2 failed", "saved");

        assertThat(Terminal.run("decode", root.resolve("elic"), root.resolve("back"), "--format", "jpeg")
                        .status())
                .isZero();
        assertThat(Folders.contents(root.resolve("back"))).containsKeys("A.JPG", "a~2.jpg", "a.png.jpg", "notes.txt");
    }

    /** The bundled model without its rated tables, and so with one rate. */
    private Path checkpoint(float inputOffset) throws IOException {
        Map<String, Tensor> tensors = new HashMap<>(BuiltIn.COMPACT.network().tensors());
        tensors.keySet()
                .removeAll(
                        BuiltIn.COMPACT.network().architecture().qualityTables().keySet());
        Path file = root.resolve(inputOffset + ".safetensors");
        try (OutputStream out = Files.newOutputStream(file)) {
            Network.of(tensors, new Settings(inputOffset, 0, 0)).toSafetensors().write(out);
        }
        return file;
    }

    private static JsonObject json(Terminal run) {
        assertThat(run.status()).as(run.err()).isZero();
        return JsonParser.parseString(run.out()).getAsJsonObject();
    }
}
