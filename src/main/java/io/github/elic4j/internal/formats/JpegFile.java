package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.jpeg.JpegScans;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.internal.metadata.attachments.Trailer;
import io.github.elic4j.internal.pixels.Cmyk;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import javax.imageio.plugins.jpeg.JPEGImageReadParam;
import javax.imageio.plugins.jpeg.JPEGQTable;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JPEG's first picture. The JDK's decoder gets the segments that make pixels and nothing else: given the rest,
 * it converts to sRGB and clips, and fails on many a camera's metadata.
 */
final class JpegFile {
    private static final String ADOBE = "Adobe\0d\0\0\0\0";

    private final byte[] file;
    private final ByteArrayOutputStream pixels;
    private final JpegMetadata metadata = new JpegMetadata();
    private final JpegScans scans;
    private boolean unterminated;
    private boolean jfif;
    private int adobeTransform = -1;
    private int components;
    private boolean namedRgb;

    private JpegFile(byte[] file) {
        this.file = file;
        scans = new JpegScans(file);
        pixels = new ByteArrayOutputStream(file.length);
    }

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        JpegFile jpeg = new JpegFile(file);
        Metadata metadata = jpeg.metadata.with(Bytes.from(file, jpeg.walk()));
        byte[] profile = metadata.iccProfile().orElse(null);
        try {
            return new StoredPicture(
                    SourceFormat.JPEG.decode(
                            jpeg.cleaned(), 0, maxPixels, (reader, param) -> jpeg.decode(reader, param, profile)),
                    metadata);
        } catch (ElicException e) {
            throw jpeg.unterminated && e.reason() == Reason.DAMAGED ? SourceFormat.JPEG.truncated() : e;
        }
    }

    /** Returns where the picture ends. */
    private int walk() throws ElicException {
        int at = 2;
        JpegSegment scan = null;
        while (true) {
            JpegSegment segment = JpegSegment.next(file, at);
            if (scan != null && scans.isComplete() && !leadsToEnd(segment)) {
                return endWithoutMarker(scan);
            } else if (segment == null || segment.marker() == JpegSegment.SOI) {
                throw SourceFormat.JPEG.truncated();
            } else if (scan != null) {
                pixels.write(file, at, segment.start() - at);
            }
            if (segment.marker() == JpegSegment.EOI) {
                return segment.end();
            } else if (segment.isMetadata()) {
                application(segment.marker(), segment.data(file));
            } else {
                if (JpegScans.isFrame(segment)) {
                    frame(segment.marker(), segment.dataAt());
                }
                scans.add(segment);
                pixels.write(file, segment.start(), segment.end() - segment.start());
            }
            scan = segment.marker() == JpegSegment.SOS ? segment : null;
            at = segment.end();
        }
    }

    /** Whether these are the picture's last segments, and not bytes of a trailer that happen to look like a marker. */
    private boolean leadsToEnd(@Nullable JpegSegment segment) {
        while (segment != null && segment.marker() != JpegSegment.SOI && !JpegScans.isFrame(segment)) {
            if (segment.marker() == JpegSegment.EOI || segment.marker() == JpegSegment.SOS) {
                return true;
            }
            segment = Bytes.has(file, segment.end(), "\377") ? JpegSegment.next(file, segment.end()) : null;
        }
        return false;
    }

    /** Some phones put their trailer in the end marker's place, and some files have lost only the marker. */
    private int endWithoutMarker(JpegSegment header) throws ElicException {
        int scanAt = header.end();
        int marker = JpegSegment.nextMarker(file, scanAt);
        int limit = Math.min(marker, Trailer.knownStart(file, header.start()));
        // A download that broke off leaves zeros, which would decode as blocks.
        while (limit - 1 > scanAt && file[limit - 1] == 0 && file[limit - 2] != -1) {
            limit--;
        }
        int end = scans.isProgressive() ? limit : scans.endOfScan(limit);
        if (end < scanAt) {
            boolean brokenInside =
                    limit == marker && marker < file.length && file[marker + 1] != (byte) JpegSegment.SOI;
            throw brokenInside ? SourceFormat.JPEG.damaged("a scan breaks off") : SourceFormat.JPEG.truncated();
        }
        unterminated = true;
        pixels.write(file, scanAt, end - scanAt);
        return end;
    }

    private void application(int marker, byte[] data) throws ElicException {
        jfif |= marker == JpegSegment.APP0 && Bytes.has(data, 0, "JFIF\0");
        if (marker == JpegSegment.APP14 && Bytes.has(data, 0, "Adobe") && data.length > ADOBE.length()) {
            adobeTransform = data[ADOBE.length()] & 255;
        } else {
            metadata.add(marker, data);
        }
    }

    private void frame(int marker, int at) throws ElicException {
        boolean huffmanDct = marker <= 0xc2;
        if (file[at] != 8 || !huffmanDct) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "12-bit, lossless and arithmetic-coded JPEG files are not read");
        }
        components = file[at + 5];
        namedRgb = components == 3 && file[at + 6] == 'R' && file[at + 9] == 'G' && file[at + 12] == 'B';
    }

    private byte[] cleaned() {
        return Bytes.join(List.of(start(), pixels.toByteArray(), Bytes.of("\377\331")));
    }

    /** Names the colour transform by libjpeg's rules, as the JDK would guess otherwise for a file that does not. */
    private byte[] start() {
        boolean rgb = !jfif && (adobeTransform < 0 ? namedRgb : adobeTransform == 0);
        return Bytes.of("\377\330" + (components == 3 ? "\377\356\0\16" + ADOBE + (rgb ? "\0" : "\1") : ""));
    }

    private BufferedImage decode(ImageReader reader, ImageReadParam param, byte @Nullable [] profile)
            throws IOException {
        // The JDK would draw the whole picture after each scan of a progressive file.
        byte[] merged = unterminated ? null : scans.inOneScan(start());
        if (merged != null) {
            reader.setInput(new ArrayImageInput(merged), false, true);
        }
        // Used only if the file has no tables of its own, as a webcam's frames have no Huffman tables.
        ((JPEGImageReadParam) param)
                .setDecodeTables(
                        new JPEGQTable[0],
                        new JPEGHuffmanTable[] {JPEGHuffmanTable.StdDCLuminance, JPEGHuffmanTable.StdDCChrominance},
                        new JPEGHuffmanTable[] {JPEGHuffmanTable.StdACLuminance, JPEGHuffmanTable.StdACChrominance});
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        BufferedImage image = switch (components) {
            case 3 -> colours(reader, param);
            case 4 -> inks(reader.readRaster(0, param), profile);
            default -> reader.read(0, param);
        };
        if (unterminated
                && warnings.stream().anyMatch(warning -> warning.endsWith("extraneous bytes before marker 0xd9"))) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the progressive JPEG file has unknown data in place of its end marker, so it may lack pixels");
        }
        return image;
    }

    /** The JDK copies whole rows into an image that has red first, but single bytes into the usual one. Swapping afterwards is quicker. */
    private static BufferedImage colours(ImageReader reader, ImageReadParam param) throws IOException {
        int width = reader.getWidth(0);
        BufferedImage image = new BufferedImage(width, reader.getHeight(0), BufferedImage.TYPE_3BYTE_BGR);
        DataBufferByte buffer = (DataBufferByte) image.getRaster().getDataBuffer();
        WritableRaster redFirst = Raster.createInterleavedRaster(
                buffer, width, image.getHeight(), 3 * width, 3, new int[] {0, 1, 2}, null);
        param.setDestination(new BufferedImage(image.getColorModel(), redFirst, false, null));
        reader.read(0, param);
        byte[] samples = buffer.getData();
        for (int row = 0; row < samples.length; row += 3 * width) {
            swapRedAndBlue(samples, row, row + 3 * width);
        }
        return image;
    }

    private static void swapRedAndBlue(byte[] samples, int from, int end) {
        for (int at = from; at < end; at += 3) {
            byte red = samples[at];
            samples[at] = samples[at + 2];
            samples[at + 2] = red;
        }
    }

    /** Four components are Adobe's inverted CMYK, or with transform 2 its YCCK. */
    private BufferedImage inks(Raster stored, byte @Nullable [] profile) {
        int width = stored.getWidth();
        ColorModel model = Cmyk.model(profile);
        WritableRaster inks = model.createCompatibleWritableRaster(width, stored.getHeight());
        byte[] row = new byte[4 * width];
        for (int y = 0; y < stored.getHeight(); y++) {
            stored.getDataElements(0, y, width, 1, row);
            for (int i = 0; i < row.length; i += 4) {
                if (adobeTransform == 2) {
                    float luma = row[i] & 255;
                    float blue = (row[i + 1] & 255) - 128;
                    float red = (row[i + 2] & 255) - 128;
                    row[i] = Bytes.clamped(luma + 1.402f * red);
                    row[i + 1] = Bytes.clamped(luma - 0.344136f * blue - 0.714136f * red);
                    row[i + 2] = Bytes.clamped(luma + 1.772f * blue);
                } else {
                    row[i] = (byte) ~row[i];
                    row[i + 1] = (byte) ~row[i + 1];
                    row[i + 2] = (byte) ~row[i + 2];
                }
                row[i + 3] = (byte) ~row[i + 3];
            }
            inks.setDataElements(0, y, width, 1, row);
        }
        return new BufferedImage(model, inks, false, null);
    }
}
