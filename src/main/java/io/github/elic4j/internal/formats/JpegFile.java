package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.pixels.Cmyk;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Objects;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import javax.imageio.plugins.jpeg.JPEGImageReadParam;
import javax.imageio.plugins.jpeg.JPEGQTable;

/**
 * Reads a JPEG's first picture. The JDK's decoder gets the segments that make pixels and nothing else: given the rest,
 * it converts to sRGB and clips, and fails on many a camera's metadata.
 */
final class JpegFile {
    private static final int DHT = 0xc4;
    private static final int DAC = 0xcc;
    private static final int SOI = 0xd8;
    private static final int EOI = 0xd9;
    private static final int SOS = 0xda;
    private static final int APP0 = 0xe0;
    private static final int APP14 = 0xee;
    private static final String ADOBE = "Adobe\0d\0\0\0\0";

    private final byte[] file;
    private final ByteArrayOutputStream pixels;
    private final JpegMetadata metadata = new JpegMetadata();
    private boolean jfif;
    private int adobeTransform = -1;
    private int components;
    private boolean namedRgb;

    private JpegFile(byte[] file) {
        this.file = file;
        pixels = new ByteArrayOutputStream(file.length);
    }

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        JpegFile jpeg = new JpegFile(file);
        jpeg.walk();
        return new StoredPicture(
                SourceFormat.JPEG.decode(jpeg.cleaned(), 0, maxPixels, jpeg::decode),
                jpeg.metadata.profile(),
                jpeg.metadata.exif(),
                jpeg.metadata.xmp());
    }

    private void walk() throws ElicException {
        int at = 2;
        boolean inScan = false;
        while (true) {
            int start = at;
            at = nextMarker(at);
            if (inScan) {
                pixels.write(file, start, at - start);
            }
            int marker = file[at + 1] & 255;
            if (marker == EOI) {
                return;
            } else if (marker == SOI) {
                throw SourceFormat.JPEG.truncated(); // The next picture starts inside this one.
            }
            int length = 2 + ((file[at + 2] & 255) << 8 | (file[at + 3] & 255));
            Objects.checkFromIndexSize(at, length, file.length);
            if (length < 4) {
                throw SourceFormat.JPEG.damaged("a segment is shorter than its own header");
            }
            if (marker >= APP0) {
                application(marker, Bytes.slice(file, at + 4, length - 4));
            } else {
                if (marker >> 4 == 0xc && marker != DHT && marker != DAC) {
                    frame(marker, at + 4);
                }
                pixels.write(file, at, length);
            }
            inScan = marker == SOS;
            at += length;
        }
    }

    /** Passes over coded data, with its stuffed bytes and restart markers, and over padding between segments. */
    private int nextMarker(int at) {
        for (; ; at++) {
            if (file[at] == -1) {
                int marker = file[at + 1] & 255;
                if (marker >= 0xc0 && marker != 0xff && marker >> 3 != 0xd0 >> 3) {
                    return at;
                }
            }
        }
    }

    private void application(int marker, byte[] data) throws ElicException {
        if (marker == APP0) {
            jfif |= Bytes.has(data, 0, "JFIF\0");
        } else if (marker == APP14 && Bytes.has(data, 0, "Adobe") && data.length > ADOBE.length()) {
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

    /** Names the colour transform by libjpeg's rules, as the JDK would guess otherwise for a file that does not. */
    private byte[] cleaned() {
        boolean rgb = !jfif && (adobeTransform < 0 ? namedRgb : adobeTransform == 0);
        ByteArrayOutputStream out = new ByteArrayOutputStream(pixels.size() + 32);
        out.writeBytes(Bytes.of("\377\330"));
        if (components == 3) {
            out.writeBytes(Bytes.of("\377\356\0\16" + ADOBE + (rgb ? "\0" : "\1")));
        }
        out.writeBytes(pixels.toByteArray());
        out.writeBytes(Bytes.of("\377\331"));
        return out.toByteArray();
    }

    private BufferedImage decode(ImageReader reader, ImageReadParam param) throws IOException {
        // Used only if the file has no tables of its own, as a webcam's frames have no Huffman tables.
        ((JPEGImageReadParam) param)
                .setDecodeTables(
                        new JPEGQTable[0],
                        new JPEGHuffmanTable[] {JPEGHuffmanTable.StdDCLuminance, JPEGHuffmanTable.StdDCChrominance},
                        new JPEGHuffmanTable[] {JPEGHuffmanTable.StdACLuminance, JPEGHuffmanTable.StdACChrominance});
        return components == 4 ? inks(reader.readRaster(0, param)) : reader.read(0, param);
    }

    /** Four components are Adobe's inverted CMYK, or with transform 2 its YCCK. */
    private BufferedImage inks(Raster stored) {
        int width = stored.getWidth();
        ColorModel model = Cmyk.model(metadata.profile());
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
