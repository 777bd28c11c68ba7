package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.pixels.Profiles;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * Reads a PNG. The JDK's decoder tests no checksum, ignores profiles, gamma and animation, and fails on a malformed text. So it gets the
 * chunks that make pixels and nothing else.
 */
public final class PngFile {
    public static final String SIGNATURE = "\211PNG\r\n\032\n";
    private static final String END = "\0\0\0\0IEND\256B`\202";

    private final byte[] file;
    private final ByteBuffer pixels;
    private final PngMetadata metadata = new PngMetadata();
    private byte[] header = new byte[13];
    private int frames;

    private PngFile(byte[] file) {
        this.file = file;
        pixels = ByteBuffer.allocate(file.length + 4 + END.length()).put(Bytes.of(SIGNATURE));
    }

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        PngFile png = new PngFile(file);
        byte[] appended = Bytes.from(file, png.walk());
        BufferedImage image =
                SourceFormat.PNG.decode(png.pixels.put(Bytes.of(END)).array(), 0, maxPixels);
        png.applyShallowGreyKey(image.getRaster());
        return png.inItsColours(image, appended);
    }

    /** The JDK scales grey of under 8 bits, and then compares it with a transparent value that it has not scaled. */
    private void applyShallowGreyKey(WritableRaster raster) {
        byte[] key = metadata.get("tRNS");
        int bits = header[8];
        if (key == null || key.length != 2 || bits >= 8 || raster.getNumBands() != 2) {
            return;
        }
        int transparent = (key[1] & 255) * 255 / ((1 << bits) - 1);
        for (int y = 0; y < raster.getHeight(); y++) {
            for (int x = 0; x < raster.getWidth(); x++) {
                raster.setSample(x, y, 1, raster.getSample(x, y, 0) == transparent ? 0 : 255);
            }
        }
    }

    /** Returns where the chunks end. A file that breaks off after its samples have begun may still have them all, which the decoder finds out. */
    private int walk() throws ElicException {
        ByteBuffer numbers = ByteBuffer.wrap(file);
        int at = SIGNATURE.length();
        for (String type = ""; !type.equals("IEND") && at + 8 <= file.length; ) {
            int length = numbers.getInt(at);
            type = Bytes.text(file, at + 4, 4);
            if (length < 0 || !type.matches("[A-Za-z0-9]{4}")) {
                break;
            } else if (length > file.length - at - 12) {
                if (type.equals("IDAT")) {
                    frames = Math.max(frames, 1);
                    int present = Math.min(length, file.length - at - 8);
                    pixels.putInt(present).put(file, at + 4, 4 + present).putInt(0);
                }
                at = file.length;
            } else {
                CRC32 crc = new CRC32();
                crc.update(file, at + 4, 4 + length);
                add(type, at, length, (int) crc.getValue() == numbers.getInt(at + 8 + length));
                at += 12 + length;
            }
        }
        byte[] animation = metadata.get("acTL");
        int promised = animation == null || animation.length < 4
                ? 1
                : Math.max(frames, ByteBuffer.wrap(animation).getInt());
        if (promised > 1) {
            throw SourceFormat.PNG.severalPictures(promised, "frames");
        } else if (frames == 0) {
            throw at + 8 > file.length ? SourceFormat.PNG.truncated() : SourceFormat.PNG.damaged("it holds no picture");
        }
        return at + 8 > file.length ? file.length : at;
    }

    private void add(String type, int at, int length, boolean sound) throws ElicException {
        boolean ofPixels = type.equals("IHDR") || type.equals("PLTE") || type.equals("IDAT");
        if (ofPixels && !sound) {
            throw SourceFormat.PNG.damaged("a chunk's checksum is wrong");
        } else if (type.equals("CgBI")) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "the PNG file is of the kind that only Apple's apps read (CgBI)");
        }
        if (type.equals("IHDR")) {
            header = Bytes.slice(file, at + 8, header.length);
        } else if (type.equals("fcTL") || (type.equals("IDAT") && frames == 0)) {
            frames++;
        }
        // A colour key is two bytes for each band. One of another length, or beside an alpha band, is ignored as in
        // libpng.
        boolean transparency =
                type.equals("tRNS") && (header[9] == 3 || length == (header[9] == 0 ? 2 : header[9] == 2 ? 6 : -1));
        if (ofPixels || transparency) {
            pixels.put(file, at, 12 + length);
        }
        if ((sound || transparency)
                && !ofPixels
                && !Set.of("IEND", "fcTL", "fdAT").contains(type)) {
            metadata.add(type, Bytes.slice(file, at + 8, length));
        }
    }

    /** In the order of PNG's third edition: cICP, the profile, sRGB, and then gamma and chromaticities. */
    private StoredPicture inItsColours(BufferedImage image, byte[] appended) throws ElicException {
        boolean grey = (header[9] & 2) == 0;
        byte[] profile = metadata.get("iCCP", "icc", "icm");
        boolean profiled = profile != null && Profiles.isGrey(profile) == grey;
        byte[] codePoints = metadata.get("cICP");
        if (codePoints != null && codePoints.length == 4 && (!profiled || PngColours.outranksProfile(codePoints))) {
            profile = PngColours.profileOfCodePoints(codePoints, grey);
        } else if (!profiled && metadata.get("sRGB") != null) {
            profile = null;
        } else if (!profiled) {
            PngColours colours = PngColours.of(metadata.get("gAMA"), metadata.get("cHRM"), grey, header[8]);
            ToneCurve toCoded = colours.toCoded();
            return new StoredPicture(
                    toCoded == null ? image : toCoded.applyTo(image), metadata.with(colours.profile(), appended));
        }
        return new StoredPicture(image, metadata.with(profile, appended));
    }
}
