package io.github.elic4j.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.internal.formats.StoredPicture;
import io.github.elic4j.testing.Folders;
import io.github.elic4j.testing.Jvms;
import io.github.elic4j.testing.Pictures;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a folder copies unchanged, and how it comes back. */
class KeptFilesTest {
    private static final ElicCodec CODEC = ElicCodec.builder().threads(2).build();
    private static final Conversion ENCODING = Conversion.encoding(EncodeOptions.quality(90));
    private static final Conversion DECODING = Conversion.decoding(PictureFormat.PNG, DecodeOptions.defaults());
    private static final FolderConversion ENCODE = FolderConversion.of(CODEC, ENCODING);
    private static final FolderConversion DECODE = FolderConversion.of(CODEC, DECODING);

    @TempDir
    Path root;

    private Path in;
    private Path out;
    private Path back;

    @BeforeEach
    void makeSources() throws IOException {
        in = Files.createDirectory(root.resolve("in"));
        out = root.resolve("out");
        back = root.resolve("back");
    }

    private static BufferedImage photo() throws IOException {
        return Pictures.photo(96, 64, BufferedImage.TYPE_INT_RGB);
    }

    private Path addPng(String name) throws IOException {
        ImageIO.write(photo(), "png", in.resolve(name).toFile());
        return in.resolve(name);
    }

    /** A JPEG so coarse that a faithful encoding of its faults is larger. It has XMP. */
    private Path addLeanJpeg(String name) throws IOException {
        byte[] elic = CODEC.encode(
                Pictures.photo(160, 160, BufferedImage.TYPE_INT_RGB),
                EncodeOptions.defaults().withMetadata(Metadata.none().withXmp("<x>Oslo</x>".getBytes(UTF_8))));
        return Files.write(
                in.resolve(name), ElicFiles.decode(CODEC, elic, new JpegOptions(15, null), DecodeOptions.defaults()));
    }

    private Path addAnimation(String name) throws IOException {
        return Files.copy(Pictures.FOLDER.resolve("refused/animation.gif"), in.resolve(name));
    }

    private static Map<String, String> files(Path folder) throws IOException {
        Map<String, String> contents = Folders.contents(folder);
        contents.remove(Manifest.FILE_NAME);
        return contents;
    }

    @Test
    void whatIsKeptComesBackByteForByteWithoutAManifest() throws IOException {
        addLeanJpeg("lean.jpg");
        addAnimation("moving.gif");
        Files.writeString(in.resolve("IMG.HEIC"), "\0\0\0\30ftypheic");
        Files.writeString(in.resolve("README"), "text");
        Files.writeString(in.resolve("odd.kept"), "text");
        Files.writeString(in.resolve("false.ELIC"), "text");
        Files.createFile(in.resolve(".nomedia"));
        Files.write(in.resolve("old.png.elic"), CODEC.encode(photo()));
        Files.write(in.resolve("disguised"), CODEC.encode(photo()));
        Files.createDirectories(in.resolve("empty/too"));

        FolderSummary summary = ENCODE.run(in, out);
        assertThat(summary.kept()).hasSize(9).isEqualTo(summary.entries());
        assertThat(files(out))
                .containsOnlyKeys(
                        "lean.jpg",
                        "moving.gif",
                        "IMG.HEIC",
                        "README",
                        "odd.kept.kept",
                        "false.ELIC.kept",
                        ".nomedia",
                        "old.png.elic.kept",
                        "disguised.kept");
        assertThat(String.join("\n", summary.lines(true)))
                .contains(
                        "lean.jpg is kept unchanged: converting would save under 10%",
                        "moving.gif is kept unchanged: the GIF file has", "0 converted, 9 kept");
        assertThat(ENCODE.run(in, out)).isEqualTo(new FolderSummary(summary.entries(), 9, 0));

        Files.delete(out.resolve(Manifest.FILE_NAME));
        assertThat(DECODE.run(out, back).kept()).hasSize(9);
        assertThat(files(back)).isEqualTo(files(in));
        assertThat(back.resolve("empty/too")).isEmptyDirectory();
    }

    @Test
    void theMarginIsATenth() throws IOException {
        Path jpeg = addLeanJpeg("a.jpg");
        byte[] lean = Files.readAllBytes(jpeg);
        int encoded = ENCODING.apply(CODEC, lean).length;
        int least = (10 * encoded + 8) / 9;
        Files.write(jpeg, padded(lean, least));
        Files.write(in.resolve("b.jpg"), padded(lean, least - 1));
        assertThat(ENCODE.run(in, out).entries()).extracting(Entry::output).containsExactly("a.jpg.elic", "b.jpg");
    }

    /** Fill bytes before a marker change nothing but a JPEG's size. */
    private static byte[] padded(byte[] jpeg, int length) {
        byte[] longer = Arrays.copyOf(jpeg, length);
        Arrays.fill(longer, jpeg.length - 2, length - 1, (byte) 0xff);
        longer[length - 1] = jpeg[jpeg.length - 1];
        return longer;
    }

    @Test
    void aCopyKeepsItsNameBeforeAConvertedPictureDoes() throws IOException {
        addPng("a.bmp");
        addAnimation("a.bmp.png");
        Files.writeString(in.resolve("a.bmp.elic"), "text");
        addPng("b");
        Files.writeString(Files.createDirectory(in.resolve("b.elic")).resolve("NOTES"), "upper");
        Files.writeString(in.resolve("b.elic/notes"), "lower");
        assumeTrue(Pictures.filesIn(in.resolve("b.elic")).size() == 2, "this file system ignores case");
        assertThat(ENCODE.run(in, out).failed()).isEmpty();
        assertThat(DECODE.run(out, back).failed()).isEmpty();
        assertThat(files(back))
                .containsOnlyKeys("a~2.bmp.png", "a.bmp.png", "a.bmp.elic", "b~2.png", "b.elic/NOTES", "b.elic/notes~2")
                .containsEntry("a.bmp.png", files(in).get("a.bmp.png"))
                .containsEntry("b.elic/notes~2", "lower");
        assertThat(ENCODE.run(in, out).skipped()).isEqualTo(6);
        assertThat(DECODE.run(out, back).skipped()).isEqualTo(6);
    }

    @Test
    void aDamagedElicFileIsNotTakenForACopy() throws IOException {
        Files.write(in.resolve("zeros.png.elic"), new byte[100]);
        assertThat(DECODE.run(in, back).failed()).hasSize(1);
        assertThat(files(back)).isEmpty();
    }

    @Test
    void aPicturePastALimitIsKeptUntilAForcedRunCanConvertIt() throws IOException {
        addPng("a.png");
        FolderSummary strict = FolderConversion.of(
                        CODEC.toBuilder().maxPixels(256).build(), ENCODING)
                .run(in, out);
        assertThat(strict.kept().get(0).note()).contains("past the limit");
        assertThat(ENCODE.run(in, out).skipped()).isOne();
        ENCODE.withOverwrite(true).run(in, out);
        assertThat(files(out)).containsOnlyKeys("a.png.elic");
    }

    @Test
    void metadataPastTheFormatsLimitIsKept() throws IOException {
        byte[] xmp = ("<x>" + "a".repeat(17 << 20) + "</x>").getBytes(UTF_8);
        try (OutputStream file = Files.newOutputStream(in.resolve("a.png"))) {
            new Picture(new StoredPicture(photo(), Metadata.none().withXmp(xmp))).write(PictureFormat.PNG, file);
        }
        assertThat(ENCODE.run(in, out).kept()).hasSize(1);
        assertThat(files(out)).isEqualTo(files(in));
    }

    @Test
    void aVideoLargerThanTheHeapIsCopiedAndAPictureThatLacksMemoryFails() throws Exception {
        try (RandomAccessFile video =
                new RandomAccessFile(in.resolve("clip.mov").toFile(), "rw")) {
            video.setLength(80 << 20);
        }
        Files.write(in.resolve("huge.png"), Arrays.copyOf(Files.readAllBytes(addPng("huge.png")), 40 << 20));
        assertThat(Jvms.run("-Xmx64m", KeptFilesTest.class, in.toString(), out.toString()))
                .startsWith("clip.mov kept; huge.png too large for the heap");
        assertThat(Files.mismatch(in.resolve("clip.mov"), out.resolve("clip.mov")))
                .isEqualTo(-1);
    }

    public static void main(String[] args) throws IOException {
        System.out.println(ENCODE.run(Path.of(args[0]), Path.of(args[1])).entries().stream()
                .map(entry -> entry.source() + " " + (entry.kept() ? "kept" : entry.error()))
                .collect(Collectors.joining("; ")));
    }

    @Test
    void aFileChangesFromKeptToConvertedAndBackWithoutATwin() throws IOException {
        addLeanJpeg("a.jpg");
        ENCODE.run(in, out);
        Map<String, String> kept = Folders.contents(out);
        assertThatThrownBy(() -> ENCODE.withAlwaysConvert(true).run(in, out)).hasMessageContaining("always-convert");
        assertThat(ENCODE.withAlwaysConvert(true)
                        .withOverwrite(true)
                        .run(in, out)
                        .grown())
                .hasSize(1);
        assertThat(files(out)).containsOnlyKeys("a.jpg.elic");
        ENCODE.withOverwrite(true).run(in, out);
        assertThat(Folders.contents(out)).isEqualTo(kept);
    }

    @Test
    void anotherPictureOfTheSameNameDoesNotDisplaceACopy() throws IOException {
        addLeanJpeg("a.jpg");
        ENCODE.run(in, out);
        Map<String, String> kept = files(out);
        addPng("a.jpg");
        assertThat(ENCODE.run(in, out).failed().get(0).error()).contains("a.jpg exists", "--force");
        assertThat(files(out)).isEqualTo(kept);
    }

    @Test
    void aFileThatNoManifestKnowsIsNamedAndNeverDeleted() throws IOException {
        addLeanJpeg("a.jpg");
        ENCODE.run(in, out);
        Files.delete(out.resolve(Manifest.FILE_NAME));
        assertThat(FolderConversion.of(CODEC, ENCODING.withStrip(true))
                        .withOverwrite(true)
                        .run(in, out)
                        .failed()
                        .get(0)
                        .error())
                .contains("unchanged copy, a.jpg");
        assertThat(ENCODE.withAlwaysConvert(true)
                        .withOverwrite(true)
                        .run(in, out)
                        .lines(true)
                        .get(0))
                .contains("a.jpg lies beside it");
        assertThat(files(out)).containsOnlyKeys("a.jpg", "a.jpg.elic");
    }

    @Test
    void aStrippedPictureGetsNoCopyBesideItWhenTheManifestIsLost() throws IOException {
        addLeanJpeg("a.jpg");
        FolderConversion.of(CODEC, ENCODING.withStrip(true)).run(in, out);
        Files.delete(out.resolve(Manifest.FILE_NAME));
        assertThat(ENCODE.run(in, out).failed()).hasSize(1);
        assertThat(files(out)).containsOnlyKeys("a.jpg.elic");
    }

    @Test
    void noCopyUndoesAStripWhenEncoding() throws IOException {
        addLeanJpeg("a.jpg");
        addAnimation("b.gif");
        Files.writeString(in.resolve("a.xmp"), "Oslo");
        for (Conversion stripping : List.of(ENCODING.withStrip(true), ENCODING.withStripLocation(true))) {
            Path archive = Files.createTempDirectory(root, "out");
            assertThat(FolderConversion.of(CODEC, stripping).run(in, archive).failed())
                    .extracting(Entry::source)
                    .containsExactly("a.xmp", "b.gif");
            assertThat(files(archive)).containsOnlyKeys("a.jpg.elic");
        }

        ENCODE.run(in, out);
        FolderSummary forced = FolderConversion.of(CODEC, ENCODING.withStrip(true))
                .withOverwrite(true)
                .run(in, out);
        assertThat(files(out)).containsOnlyKeys("a.jpg.elic", "a.xmp", "b.gif");
        assertThat(forced.failed().get(0).error()).contains("a.xmp from an earlier run is still in the output folder");
        assertThat(Elic.metadata(out.resolve("a.jpg.elic")).xmp()).isEmpty();
    }

    @Test
    void noCopyUndoesAStripWhenDecoding() throws IOException {
        byte[] jpeg = Files.readAllBytes(addLeanJpeg("a.jpg"));
        assertThat(Picture.read(jpeg, 1 << 20).metadata().xmp()).isPresent();
        Files.write(in.resolve("b.elic"), ENCODING.apply(CODEC, jpeg));
        Files.writeString(in.resolve("a.xmp"), "Oslo");
        assertThat(ENCODE.run(in, out).kept()).hasSize(3);

        assertThat(FolderConversion.of(CODEC, DECODING.withStrip(true))
                        .run(out, back)
                        .failed())
                .extracting(Entry::source)
                .containsExactly("a.xmp");
        assertThat(files(back)).containsOnlyKeys("a.jpg.png", "b.png");
        for (String name : files(back).keySet()) {
            assertThat(Picture.read(back.resolve(name), 1 << 20).metadata()).isEqualTo(Metadata.none());
        }
    }

    @Test
    void noCopyBreaksATargetSize() throws IOException {
        long size = Files.size(addLeanJpeg("fits.jpg"));
        Files.write(in.resolve("over.jpg"), padded(Files.readAllBytes(in.resolve("fits.jpg")), (int) size + 1));
        Files.write(in.resolve("over.mov"), new byte[(int) size + 1]);
        FolderSummary summary = FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.targetBytes(size)))
                .run(in, out);
        assertThat(files(out))
                .containsOnlyKeys("fits.jpg", "over.jpg.elic")
                .allSatisfy((name, bytes) -> assertThat(bytes).hasSizeLessThanOrEqualTo((int) size));
        assertThat(summary.failed().get(0).error()).contains("larger than --target-bytes");
    }

    @Test
    void aConversionsNoteReachesTheSummaryOfEveryRun() throws IOException {
        Files.copy(Pictures.readable("rgb16.png"), in.resolve("deep.png"));
        for (int run = 0; run < 2; run++) {
            assertThat(ENCODE.run(in, out).lines(true)).contains("deep.png: the 16-bit samples were rounded to 8 bits");
        }
    }
}
