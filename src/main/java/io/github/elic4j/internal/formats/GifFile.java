package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.metadata.Bytes;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads a GIF of one frame. */
final class GifFile {
    private static final String XMP = "\377\13XMP DataXMP";
    private static final String ICC = "\377\13ICCRGBG1012";
    /** XMP is not cut into blocks; a ramp of bytes after it leads a decoder to its end all the same. */
    private static final int XMP_RAMP_BYTES = 258;

    private GifFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        ByteBuffer numbers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        byte[] profile = null;
        byte[] xmp = null;
        int frames = 0;
        int frameAt = 0;
        int at = 13 + paletteBytes(file[10]);
        while (file[at] != ';') {
            if (file[at] == ',') {
                frames++;
                frameAt = at;
                at = afterBlocks(file, at + 11 + paletteBytes(file[at + 9]));
            } else if (file[at] == '!') {
                int end = afterBlocks(file, at + 2);
                int data = at + 1 + XMP.length();
                if (Bytes.has(file, at + 1, XMP) && end - data > XMP_RAMP_BYTES) {
                    xmp = Bytes.slice(file, data, end - data - XMP_RAMP_BYTES);
                } else if (Bytes.has(file, at + 1, ICC)) {
                    profile = joinedBlocks(file, data);
                }
                at = end;
            } else if (file[at++] != 0) {
                throw SourceFormat.GIF.damaged("it has a block of no known kind");
            }
        }
        if (frames != 1) {
            throw SourceFormat.GIF.severalPictures(frames, "frames");
        }
        Rectangle place = new Rectangle(
                numbers.getChar(frameAt + 1),
                numbers.getChar(frameAt + 3),
                numbers.getChar(frameAt + 5),
                numbers.getChar(frameAt + 7));
        int width = Math.max(numbers.getChar(6), place.x + place.width);
        int height = Math.max(numbers.getChar(8), place.y + place.height);
        SourceFormat.GIF.admit(width, height, maxPixels);
        BufferedImage frame = SourceFormat.GIF.decode(file, 0, maxPixels);
        return new StoredPicture(onCanvas(frame, place, width, height), profile, null, xmp);
    }

    /** A frame may cover only part of the picture, and the rest is then transparent. */
    static BufferedImage onCanvas(BufferedImage frame, Rectangle place, int width, int height) {
        if (place.width == width && place.height == height) {
            return frame;
        }
        BufferedImage canvas = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        int[] row = new int[place.width];
        for (int y = 0; y < place.height; y++) {
            frame.getRGB(0, y, place.width, 1, row, 0, place.width);
            canvas.getRaster().setDataElements(place.x, place.y + y, place.width, 1, row);
        }
        return canvas;
    }

    private static int paletteBytes(byte flags) {
        return flags < 0 ? 6 << (flags & 7) : 0;
    }

    private static int afterBlocks(byte[] file, int at) {
        while (file[at] != 0) {
            at += 1 + (file[at] & 255);
        }
        return at + 1;
    }

    private static byte[] joinedBlocks(byte[] file, int at) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        for (; file[at] != 0; at += 1 + (file[at] & 255)) {
            data.write(file, at + 1, file[at] & 255);
        }
        return data.toByteArray();
    }
}
