package io.github.elic4j.internal.formats.jpeg;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.formats.JdkPlugins;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.RichFiles;
import io.github.elic4j.testing.TiffBuilder;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.plugins.jpeg.JPEGImageWriteParam;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;

/** The expected value is the JDK's own reading of each progressive file. */
class ProgressionTest {
    private static final int[][] SAMPLINGS = {{1, 1}, {2, 2}, {2, 1}, {1, 2}, {3, 1}, {1, 3}};

    static List<byte[]> files() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (Path file : Pictures.filesIn(Pictures.FOLDER.resolve("progressive"))) {
            files.add(Files.readAllBytes(file));
        }
        for (int seed = 0; seed < 30; seed++) {
            files.add(anyProgressive(new Random(seed)));
        }
        return files;
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("files")
    void theMergedScansGiveTheSameSamples(byte[] file) throws IOException {
        byte[] merged = merged(file);

        assertThat(scansOf(merged)).hasSize(1);
        assertThat(samples(merged)).isEqualTo(samples(file));
        assertThat(Pictures.rgb(Pictures.read(file))).isEqualTo(Pictures.rgb(jdkPicture(file)));
    }

    @Test
    void aChangedBitIsLeftToLibjpegOrReadAsItWould() throws IOException {
        Random random = new Random(0);
        int tried = 0;
        int taken = 0;
        for (byte[] file : files()) {
            for (int trial = 0; trial < 30; trial++, tried++) {
                byte[] changed = file.clone();
                int at = random.nextInt(scansOf(file).getFirst().start(), file.length - 2);
                changed[at] ^= (byte) (1 << random.nextInt(8));
                byte[] merged = merged(changed);
                if (merged != null) {
                    taken++;
                    assertThat(samples(merged)).isEqualTo(samples(changed));
                }
            }
        }
        assertThat(taken).isBetween(tried / 10, tried - tried / 10);
    }

    @Test
    void aFileThatNeverGetsItsLastBitsKeepsLibjpegsSmoothing() throws IOException {
        byte[] whole = grey();
        byte[] file = Bytes.join(Arrays.copyOf(whole, scansOf(whole).get(2).start()), Bytes.of("\377\331"));

        assertThat(merged(file)).isNull();
        assertThat(Pictures.rgb(Pictures.read(file))).isEqualTo(Pictures.rgb(jdkPicture(file)));
    }

    @Test
    void zerosAreNotTakenForTheEndOfAFileThatBrokeOff() throws IOException {
        byte[] file = grey();
        for (int zeros = 0; zeros < 80; zeros++) {
            byte[] cut = Arrays.copyOf(Arrays.copyOf(file, file.length - 6), file.length - 6 + zeros);

            Pictures.assertRefused(cut, Reason.TRUNCATED, "truncated");
        }
    }

    @Test
    void aHundredScansAreTheLimitAlsoInsideATiff() throws IOException {
        byte[] file = grey();
        byte[] expected = Pictures.rgb(jdkPicture(file));

        assertThat(Pictures.rgb(Pictures.read(withScans(file, 100)))).isEqualTo(expected);
        assertThat(Pictures.rgb(Pictures.read(inTiff(withScans(file, 100))))).isEqualTo(expected);
        Pictures.assertRefused(withScans(file, 101), Reason.TOO_LARGE, "100 scans");
        Pictures.assertRefused(inTiff(withScans(file, 101)), Reason.TOO_LARGE, "100 scans");
    }

    @Test
    void aTiffCannotHideScansInOrBehindItsTables() throws IOException {
        byte[] many = withScans(grey(), 101);
        byte[] empty = Bytes.of("\377\330\377\331");
        TiffBuilder planes = new TiffBuilder(3, 8, i -> 0).with(284, 2);

        Pictures.assertRefused(inTiff(Bytes.join(empty, many)), Reason.TOO_LARGE, "100 scans");
        Pictures.assertRefused(inTiff(planes.with(347, Bytes.text(many)), 3, empty), Reason.TOO_LARGE, "100 scans");
    }

    @Test
    void malformedTablesAreLeftToLibjpeg() throws IOException {
        byte[] file = grey();
        int last = scansOf(file).getLast().start();
        byte[] undefined = file.clone();
        undefined[last + 6] = 3;
        byte[] threeCodesOfOneBit = Bytes.of("\377\304\0\26\21\3" + "\0".repeat(18));

        assertThat(merged(undefined)).isNull();
        for (byte[] segment : List.of(threeCodesOfOneBit, Bytes.of("\377\335\0\5\0\0\0"))) {
            assertThat(merged(RichFiles.join(Arrays.copyOf(file, last), segment, Bytes.from(file, last))))
                    .isNull();
        }
    }

    /** Repeats the first scan, which changes nothing. */
    private static byte[] withScans(byte[] file, int count) {
        JpegSegment first = scansOf(file).getFirst();
        byte[] scan = Arrays.copyOfRange(file, first.start(), JpegSegment.nextMarker(file, first.end()));
        return RichFiles.join(
                Arrays.copyOf(file, first.start()),
                Bytes.join(Collections.nCopies(count - scansOf(file).size(), scan)),
                Bytes.from(file, first.start()));
    }

    private static byte[] inTiff(byte[] jpeg) {
        return inTiff(new TiffBuilder(1, 8, i -> 0), 1, jpeg);
    }

    /** With this in place of the builder's strip. */
    private static byte[] inTiff(TiffBuilder page, int bands, byte[] jpeg) {
        byte[] tiff = page.with(259, 7).with(279, jpeg.length).bytes();
        return Bytes.join(Arrays.copyOf(tiff, tiff.length - bands * TiffBuilder.WIDTH * TiffBuilder.HEIGHT), jpeg);
    }

    private static List<JpegSegment> segments(byte[] file) {
        List<JpegSegment> segments = new ArrayList<>();
        JpegSegment segment = JpegSegment.next(file, 2);
        for (;
                segment != null && segment.marker() != JpegSegment.EOI;
                segment = JpegSegment.next(file, segment.end())) {
            segments.add(segment);
        }
        return segments;
    }

    private static List<JpegSegment> scansOf(byte[] file) {
        return segments(file).stream()
                .filter(segment -> segment.marker() == JpegSegment.SOS)
                .toList();
    }

    private static byte[] merged(byte[] file) throws ElicException {
        JpegScans scans = new JpegScans(file);
        try {
            for (JpegSegment segment : segments(file)) {
                if (!segment.isMetadata()) {
                    scans.add(segment);
                }
            }
        } catch (IndexOutOfBoundsException e) {
            return null; // A reader calls that truncated.
        }
        return scans.inOneScan(Bytes.of("\377\330"));
    }

    private static ImageReader reader(byte[] file) throws IOException {
        ImageReader reader = JdkPlugins.among(ImageIO.getImageReadersByFormatName("JPEG"), "JPEG");
        reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(file)), false, true);
        return reader;
    }

    private static BufferedImage jdkPicture(byte[] file) throws IOException {
        return reader(file).read(0);
    }

    private static byte[] samples(byte[] file) throws IOException {
        var raster = reader(file).readRaster(0, null);
        return (byte[]) raster.getDataElements(0, 0, raster.getWidth(), raster.getHeight(), null);
    }

    private static byte[] grey() throws IOException {
        BufferedImage photo = Pictures.photo(TiffBuilder.WIDTH, TiffBuilder.HEIGHT, BufferedImage.TYPE_BYTE_GRAY);
        return written(photo, 0.9f, SAMPLINGS[0], 0);
    }

    private static byte[] anyProgressive(Random random) throws IOException {
        boolean grey = random.nextInt(4) == 0;
        BufferedImage photo = Pictures.photo(
                random.nextInt(20, 120),
                random.nextInt(20, 90),
                grey ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_3BYTE_BGR);
        return written(
                photo,
                new float[] {0.1f, 0.75f, 0.9f, 1}[random.nextInt(4)],
                SAMPLINGS[random.nextInt(SAMPLINGS.length)],
                random.nextBoolean() ? 0 : random.nextInt(1, 9));
    }

    private static byte[] written(BufferedImage image, float quality, int[] sampling, int restarts) throws IOException {
        ImageWriter writer = JdkPlugins.among(ImageIO.getImageWritersByFormatName("JPEG"), "JPEG");
        JPEGImageWriteParam param = (JPEGImageWriteParam) writer.getDefaultWriteParam();
        param.setOptimizeHuffmanTables(true);
        param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        param.setCompressionQuality(quality);
        param.setProgressiveMode(ImageWriteParam.MODE_DEFAULT);
        IIOMetadata settings = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), param);
        Element tree = (Element) settings.getAsTree(settings.getNativeMetadataFormatName());
        first(tree, "componentSpec").setAttribute("HsamplingFactor", "" + sampling[0]);
        first(tree, "componentSpec").setAttribute("VsamplingFactor", "" + sampling[1]);
        IIOMetadataNode interval = new IIOMetadataNode("dri");
        interval.setAttribute("interval", "" + restarts);
        first(tree, "markerSequence").insertBefore(interval, first(tree, "sof"));
        settings.setFromTree(settings.getNativeMetadataFormatName(), tree);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var stream = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(stream);
            writer.write(null, new IIOImage(image, null, settings), param);
        }
        assertThat(scansOf(bytes.toByteArray())).hasSizeGreaterThan(5);
        return bytes.toByteArray();
    }

    private static Element first(Element tree, String name) {
        return (Element) tree.getElementsByTagName(name).item(0);
    }
}
