package io.github.elic4j.cli;

import static io.github.elic4j.cli.Terminal.pipe;
import static io.github.elic4j.cli.Terminal.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Picture;
import io.github.elic4j.testing.Folders;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.RichFiles;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    private static final Path CAMERA = Pictures.readable("camera.jpg");

    @TempDir
    Path folder;

    private BufferedImage photo;
    private Path png;
    private Path elic;

    @BeforeEach
    void writeInputs() throws IOException {
        photo = Pictures.photo(96, 64, BufferedImage.TYPE_INT_RGB);
        png = folder.resolve("photo.png");
        ImageIO.write(photo, "png", png.toFile());
        elic = Files.write(folder.resolve("photo.elic"), Elic.encode(photo));
    }

    private void assertFails(String message, Object... arguments) throws IOException {
        List<Path> before = Pictures.filesIn(folder);
        Terminal result = run(arguments);
        assertThat(result.status()).as(result.err()).isOne();
        assertThat(result.err()).hasLineCount(1).startsWith("elic: ").contains(message);
        assertThat(result.bytes()).isEmpty();
        assertThat(Pictures.filesIn(folder)).isEqualTo(before);
    }

    @Test
    void filesEqualTheLibrarys() throws IOException {
        Path out = folder.resolve("out.elic");
        Path back = folder.resolve("back.png");
        assertThat(run("encode", png, out, "-q", "32.5", "--threads", 1).out()).contains("96x64 RGB, quality 32.5");
        assertThat(out).hasBinaryContent(Elic.encode(photo, EncodeOptions.quality(32.5)));
        assertThat(run("decode", out, back).status()).isZero();
        assertThat(Pictures.rgb(ImageIO.read(back.toFile())))
                .isEqualTo(Pictures.rgb(Elic.decode(Files.readAllBytes(out))));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void anOutputTakesItsSourcesDateAndPermissions() throws IOException {
        Folders.stamp(png, "rw-r-----", 1_000_000_000);
        Path back = folder.resolve("back.png");
        assertThat(run("encode", png, elic, "--force").status()).isZero();
        assertThat(run("decode", elic, back).status()).isZero();
        for (Path file : List.of(elic, back)) {
            assertThat(Folders.mode(file)).isEqualTo("rw-r-----");
            assertThat(Files.getLastModifiedTime(file)).isEqualTo(Files.getLastModifiedTime(png));
        }
    }

    @Test
    void aFolderNamesWhatItKeptAndItsOptionsReachTheManifest() throws IOException {
        Path in = Files.createDirectory(folder.resolve("in"));
        Path out = folder.resolve("out");
        Files.copy(png, in.resolve("a.png"));
        Path sidecar = Files.writeString(in.resolve("a.xmp"), "Oslo");
        Terminal first = run("encode", in, out);
        assertThat(first.status()).isZero();
        assertThat(first.out())
                .contains("a.xmp is kept unchanged: not a PNG", "1 converted, 1 kept, 0 finished earlier, 0 failed");
        assertFails("nothing was written", "encode", in, out, "-q", 30);
        assertThat(run("decode", out, folder.resolve("back"), "--strip-location")
                        .err())
                .contains("a.xmp", "undo --strip-location");

        Files.delete(sidecar);
        assertThat(run("encode", in, out, "--force", "--always-convert", "--strip-location")
                        .status())
                .isZero();
        assertThat(out.resolve(Manifest.FILE_NAME))
                .content()
                .containsPattern("\"always-convert model=\\w+ strip-location\"");
    }

    @Test
    void aNameThatTheJvmGarbledIsNotCalledMissing() {
        assertThat(Messages.describe(new NoSuchFileException("caf\uFFFD.png")))
                .contains("character set")
                .doesNotContain("no such file");
    }

    @Test
    void anEmptyNameIsNotTheCurrentFolder() {
        for (Terminal result :
                List.of(run("encode", png, ""), run("verify", ""), run("encode", png, "-", "--model", ""))) {
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("the name is empty");
        }
    }

    @Test
    void aMissingFolderDoesNotBecomeAFile() throws IOException {
        assertFails("names a folder", "encode", png, folder.resolve("archive") + "/");
        assertFails("names a folder", "decode", elic, folder.resolve("back") + "/", "--format", "png");
    }

    @Test
    void aDashIsAStandardStream() throws IOException {
        Terminal encoded = pipe(Files.readAllBytes(png), "encode", "-", "-");
        assertThat(elic).hasBinaryContent(encoded.bytes());
        assertThat(pipe(encoded.bytes(), "decode", "-", "-").bytes()).startsWith(0x89, 'P', 'N', 'G');
        assertThat(pipe(encoded.bytes(), "decode", "-", "-", "--format", "JPG").bytes())
                .startsWith(0xff, 0xd8);
        assertThat(pipe(encoded.bytes(), "info", "-").out()).contains("96x64");
        assertThat(pipe(encoded.bytes(), "verify", "-").out()).contains("ok");
    }

    @Test
    void aFitAndJpegOptionsEqualTheLibrarys() throws IOException {
        Path jpeg = folder.resolve("small.jpg");
        assertThat(run("decode", elic, jpeg, "--fit", "40x40", "--jpeg-quality", 60, "--background", "ff8000")
                        .status())
                .isZero();
        assertThat(jpeg)
                .hasBinaryContent(ElicFiles.decode(
                        ElicCodec.defaults(),
                        Files.readAllBytes(elic),
                        new JpegOptions(60, new Color(0xff8000)),
                        DecodeOptions.defaults().withFit(40, 40)));
        for (String wrong : List.of("--fit=40", "--fit=0x9", "--jpeg-quality=101", "--background=red")) {
            assertThat(run("decode", elic, "-", "--format", "jpeg", wrong).status())
                    .as(wrong)
                    .isEqualTo(2);
        }
        assertThat(run("decode", elic, "-", "--jpeg-quality", 60).err()).contains("for JPEG output");
    }

    @Test
    void tooFewPicturesMakeNoPreviewHead() throws IOException {
        assertFails("too few pictures", "fit-preview", png, folder.resolve("head.safetensors"));
    }

    @Test
    void targetsAreMet() throws IOException {
        assertThat(run("encode", png, "-", "--target-bytes", 700).bytes().length)
                .isBetween(650, 700);
        BufferedImage back =
                Elic.decode(run("encode", png, "-", "--target-psnr", 35).bytes());
        assertThat(20 * Math.log10(255 / Pictures.distance(back, photo))).isBetween(35.0, 35.5);
        assertFails("bytes", "encode", png, folder.resolve("out"), "--target-bytes", 5);
    }

    @Test
    void stripLeavesOnlyTheProfile() throws IOException {
        Metadata profile = Metadata.none().withIccProfile(Pictures.profile("wide"));
        byte[] kept = run("encode", CAMERA, "-").bytes();
        assertThat(Elic.metadata(kept).exif()).isPresent();
        assertThat(Elic.metadata(run("encode", CAMERA, "-", "--strip").bytes())).isEqualTo(profile);
        byte[] stripped = pipe(kept, "decode", "-", "-", "--strip").bytes();
        assertThat(Picture.read(stripped, 1000).metadata()).isEqualTo(profile);
    }

    @Test
    void decodesARegionSubsampledInSrgb() throws IOException {
        byte[] file = run("encode", CAMERA, "-").bytes();
        byte[] part = pipe(file, "decode", "-", "-", "--region", "4,6,10,8", "--subsample", 2, "--srgb")
                .bytes();
        Picture picture = Picture.read(part, 20);
        assertThat(picture.metadata().iccProfile()).isEmpty();
        assertThat(picture.samples().getRGB(4, 3)).isEqualTo(Elic.decode(file).getRGB(12, 12));
    }

    @Test
    void saysThatSixteenBitsAreRounded() {
        assertThat(run("encode", Pictures.readable("rgb16.png"), "-").err()).contains("16-bit", "rounded to 8");
        assertThat(run("encode", png, "-").err()).isEmpty();
    }

    @Test
    void overwritesOnlyWhenForcedAndNeverItsInput() throws IOException {
        Path out = Files.writeString(folder.resolve("out.png"), "mine");
        assertFails("--force", "encode", png, out);
        assertFails("--force", "decode", elic, out);
        assertFails("not an .elic", "decode", png, out, "--force");
        assertThat(out).hasContent("mine");
        assertFails("input itself", "encode", png, png, "--force");
        assertThat(run("decode", elic, out, "--force").status()).isZero();
        assertThat(ImageIO.read(out.toFile()).getWidth()).isEqualTo(96);
    }

    @Test
    void badInputGetsOneLineAndLeavesNothing() throws IOException {
        Path out = folder.resolve("out.jpg");
        Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(CAMERA), 5000));
        Path clear = Files.write(
                folder.resolve("clear"),
                run("encode", Pictures.readable("alpha.png"), "-").bytes());
        assertFails("cut: the JPEG file is truncated", "encode", cut, out);
        assertFails("a?b: no such file", "encode", "a\nb", out);
        assertFails("@2x.png: no such file", "encode", "@2x.png", out);
        assertFails("folder does not exist", "encode", png, folder.resolve("none/out"));
        assertFails("already", "encode", elic, out);
        assertFails("past the limit", "encode", png, out, "--max-pixels", 1000);
        assertFails("no such file", "encode", png, out, "--model", "none.safetensors");
        assertFails("transparency", "decode", clear, out);
        assertFails(".png, .jpg or .tif", "decode", elic, folder.resolve("out.xyz"));
        assertFails("96x64", "decode", elic, out, "--region", "90,0,10,10");
        assertFails("is a folder", "info", folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "encod a b",
                "encode a",
                "encode a b -q 101",
                "encode a b -q NaN",
                "encode a b -q 5 --target-bytes 9",
                "encode a b --threads 0",
                "decode a b --format gif",
                "decode a b --region 1,2,0,4",
                "verify"
            })
    void wrongUsageIsStatusTwo(String line) {
        Terminal result = run((Object[]) line.split(" "));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("--help").doesNotContain("Exception");
    }

    @Test
    void helpNamesEveryCommand() {
        assertThat(run().status()).isEqualTo(2);
        assertThat(run("--help").out()).contains("encode", "decode", "info", "verify");
        assertThat(run("encode", "--help").out()).contains("--target-psnr", "location", "16-bit");
    }

    @Test
    void whatADecodeLeavesOutIsNamedListedAndExtracted() throws IOException {
        Path kept = folder.resolve("phone.elic");
        Path parts = folder.resolve("parts");
        run("encode", Files.write(folder.resolve("phone.jpg"), RichFiles.phone(1)), kept);

        assertThat(run("decode", kept, folder.resolve("phone.TIF")).err())
                .contains("TIFF file lacks", "video.mp4", "elic extract");
        assertThat(run("decode", kept, folder.resolve("back.jpg")).err()).isEmpty();
        assertThat(run("info", kept).out())
                .contains("video.mp4, " + RichFiles.video().length + " bytes", "metadata.exif, 340 bytes");
        assertThat(run("extract", kept, parts).status()).isZero();
        assertThat(parts.resolve("video.mp4")).hasBinaryContent(RichFiles.video());
        assertFails("exists already", "extract", kept, parts);
    }

    @Test
    void partsOfOneNameAreExtractedSideBySide() throws IOException {
        pipe(
                pipe(RichFiles.drawing(), "encode", "-", "-", "--strip-location")
                        .bytes(),
                "extract",
                "-",
                folder.resolve("parts").toString());

        assertThat(Folders.contents(folder.resolve("parts")).keySet())
                .containsExactly("density.txt", "iptc.iim", "text.txt", "text~2.txt");
    }

    @Test
    void infoGivesJson() throws IOException {
        JsonObject json =
                JsonParser.parseString(run("info", elic, "--json").out()).getAsJsonObject();
        assertThat(json.get("width").getAsInt()).isEqualTo(96);
        assertThat(json.get("quality").getAsDouble()).isEqualTo(60);
        assertThat(json.get("fileBytes").getAsLong()).isEqualTo(Files.size(elic));
        byte[] exact = run("encode", Pictures.readable("fax.tif"), "-").bytes();
        assertThat(pipe(exact, "info", "-").out()).contains("exact", "grey").doesNotContain("quality");
        assertThat(pipe(exact, "info", "-", "--json").out()).contains("\"quality\": null");
    }

    @Test
    void verifyGoesOnAfterABadFile() throws IOException {
        byte[] bytes = Files.readAllBytes(elic);
        bytes[bytes.length / 2] ^= 1;
        Terminal result = run("verify", Files.write(folder.resolve("bad.elic"), bytes), elic);
        assertThat(result.status()).isOne();
        assertThat(result.err()).hasLineCount(1).contains("bad.elic");
        assertThat(result.out()).hasLineCount(1).contains("photo.elic: ok");
    }

    @Test
    void aClosedStandardOutputIsAFailure() throws IOException {
        PrintStream old = System.out;
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        try {
            System.setOut(new PrintStream(closed));
            assertThat(Commands.run("decode", elic.toString(), "-")).isOne();
        } finally {
            System.setOut(old);
        }
    }
}
