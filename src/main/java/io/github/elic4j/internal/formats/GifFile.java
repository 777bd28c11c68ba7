package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.decoders.GifPixels;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Parts;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import javax.imageio.IIOException;
import org.jspecify.annotations.Nullable;

/** Reads a GIF of one frame. */
final class GifFile {
    private static final String XMP = "\377\13XMP DataXMP";
    private static final String ICC = "\377\13ICCRGBG1012";
    /** XMP is not cut into blocks; a ramp of bytes after it leads a decoder to its end all the same. */
    private static final int XMP_RAMP_BYTES = 258;

    private static final String COMMENT = "\376";

    /** The loop count and the frame control mean nothing to a still picture. */
    private static final List<String> OF_ANIMATION = List.of("\377\13NETSCAPE2.0", "\371");

    private static final String FRAME_CONTROL = "!\371\4";
    private static final int SCREEN_FLAGS_AT = 10;
    private static final int PIXEL_SHAPE_AT = 12;
    private static final int FIRST_PALETTE_AT = 13;
    private static final int DESCRIPTOR_BYTES = 10;
    private static final int INTERLACED = 0x40;

    private final byte[] file;
    private byte @Nullable [] profile;
    private byte @Nullable [] xmp;
    private final Parts parts = new Parts();
    private int frames;
    private int frameAt;
    private int transparentIndex = -1;

    private GifFile(byte[] file) {
        this.file = file;
    }

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException, IIOException {
        GifFile gif = new GifFile(file);
        gif.walk();
        return new StoredPicture(
                gif.decode(maxPixels),
                Metadata.none().withIccProfile(gif.profile).withXmp(gif.xmp).withParts(gif.parts.list()));
    }

    /** Needs no trailer. Whether the frame is whole shows when it is decoded. */
    private void walk() throws ElicException {
        boolean frameAnnounced = true;
        boolean amongStrayBytes = false;
        int blocksEnd = 0;
        int at = FIRST_PALETTE_AT + paletteBytes(file[SCREEN_FLAGS_AT]);
        while (at < file.length && (file[at] != ';' || amongStrayBytes)) {
            blocksEnd = amongStrayBytes ? blocksEnd : at;
            if (file[at] == '!' && Bytes.has(file, at, FRAME_CONTROL)) {
                if (frames == 0) {
                    transparentIndex = (file[at + 3] & 1) == 0 ? -1 : file[at + 6] & 255;
                }
                frameAnnounced = true;
                amongStrayBytes = false;
                at = afterBlocks(at + 2);
            } else if (file[at] == ',' && !amongStrayBytes) {
                frames++;
                frameAt = at;
                frameAnnounced = false;
                at = afterBlocks(at + DESCRIPTOR_BYTES + paletteBytes(file[at + 9]) + 1);
            } else if (file[at] == '!' && !amongStrayBytes) {
                at = afterExtension(at);
            } else {
                // What follows a frame in place of the trailer may be anything, so only a sure sign of another counts.
                amongStrayBytes |= frames > 0 && file[at] != 0;
                at++;
            }
        }
        if (frames > 1) {
            throw SourceFormat.GIF.severalPictures(frames, "frames");
        } else if (frameAnnounced && at >= file.length) {
            throw SourceFormat.GIF.truncated();
        } else if (frames == 0) {
            throw SourceFormat.GIF.damaged("it holds no picture");
        }
        byte[] appended = Bytes.from(file, amongStrayBytes ? blocksEnd : Math.min(at + 1, file.length));
        parts.addAppended(appended);
        int shape = file[PIXEL_SHAPE_AT] & 255;
        parts.add(Parts.DENSITY, shape == 0 ? null : new Density(64, shape + 15, Density.Unit.NONE).part());
    }

    private int afterExtension(int at) throws ElicException {
        int end = afterBlocks(at + 2);
        int data = at + 1 + XMP.length();
        if (Bytes.has(file, at + 1, XMP) && end - data > XMP_RAMP_BYTES) {
            xmp = Bytes.slice(file, data, end - data - XMP_RAMP_BYTES);
        } else if (Bytes.has(file, at + 1, ICC)) {
            profile = joinedBlocks(data);
        } else if (end <= file.length && Bytes.has(file, at + 1, COMMENT)) {
            parts.add(Parts.COMMENT, joinedBlocks(at + 2));
        } else if (end <= file.length && OF_ANIMATION.stream().noneMatch(start -> Bytes.has(file, at + 1, start))) {
            boolean named = Bytes.has(file, at + 1, "\377\13");
            parts.addUnknown(
                    named ? Bytes.text(file, at + 3, 11) : "other",
                    Parts.GIF_EXTENSION,
                    Bytes.slice(file, at, end - at));
        }
        return end;
    }

    private BufferedImage decode(long maxPixels) throws ElicException, IIOException {
        ByteBuffer numbers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        Rectangle place = new Rectangle(
                numbers.getChar(frameAt + 1),
                numbers.getChar(frameAt + 3),
                numbers.getChar(frameAt + 5),
                numbers.getChar(frameAt + 7));
        if (place.isEmpty()) {
            throw SourceFormat.GIF.damaged("its frame is empty");
        }
        int width = Math.max(numbers.getChar(6), place.x + place.width);
        int height = Math.max(numbers.getChar(8), place.y + place.height);
        SourceFormat.GIF.admit(width, height, maxPixels);
        byte flags = file[frameAt + 9];
        int paletteAt = frameAt + DESCRIPTOR_BYTES;
        IndexColorModel palette =
                paletteBytes(flags) > 0 ? palette(paletteAt, flags) : palette(FIRST_PALETTE_AT, file[SCREEN_FLAGS_AT]);
        BufferedImage frame = new BufferedImage(place.width, place.height, BufferedImage.TYPE_BYTE_INDEXED, palette);
        GifPixels.decode(file, paletteAt + paletteBytes(flags), (flags & INTERLACED) != 0, frame.getRaster());
        return onCanvas(frame, place, width, height);
    }

    /** An index past the palette is black. Without any palette, indices are greys. */
    private IndexColorModel palette(int at, byte flags) {
        byte[] rgb = Arrays.copyOf(Bytes.slice(file, at, paletteBytes(flags)), 3 * 256);
        if (paletteBytes(flags) == 0) {
            for (int i = 0; i < rgb.length; i++) {
                rgb[i] = (byte) (i / 3);
            }
        }
        return new IndexColorModel(8, 256, rgb, 0, false, transparentIndex);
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

    /** Past the end of the file, if they break off. */
    private int afterBlocks(int at) {
        while (at < file.length && file[at] != 0) {
            at += 1 + (file[at] & 255);
        }
        return at + 1;
    }

    private byte[] joinedBlocks(int at) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        for (; file[at] != 0; at += 1 + (file[at] & 255)) {
            data.write(file, at + 1, file[at] & 255);
        }
        return data.toByteArray();
    }
}
