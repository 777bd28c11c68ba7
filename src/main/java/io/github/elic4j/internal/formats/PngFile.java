package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.runtime.Claim;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a PNG. The JDK's decoder tests no checksum, and ignores profiles, gamma and animation. */
final class PngFile {
    static final String SIGNATURE = "\211PNG\r\n\032\n";
    static final String XMP_KEYWORD = "XML:com.adobe.xmp";

    private static final String RAW_PROFILE = "Raw profile type ";
    private static final int MAX_INFLATED_BYTES = 64 << 20;

    /** The first chunk of each type, and the texts that hold metadata under their keywords. */
    private final Map<String, byte[]> found = new HashMap<>();

    private int frames;

    private PngFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        PngFile png = new PngFile();
        png.walk(file);
        BufferedImage image = SourceFormat.PNG.decode(file, 0, maxPixels);
        png.applyShallowGreyKey(image.getRaster());
        return png.inItsColours(image);
    }

    /** The JDK scales grey of under 8 bits, and then compares it with a transparent value that it has not scaled. */
    private void applyShallowGreyKey(WritableRaster raster) {
        byte[] key = found.get("tRNS");
        int bits = header()[8];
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

    private byte[] header() {
        return found.getOrDefault("IHDR", new byte[13]);
    }

    private void walk(byte[] file) throws ElicException {
        ByteBuffer numbers = ByteBuffer.wrap(file);
        String type = "";
        for (int at = SIGNATURE.length(); !type.equals("IEND"); ) {
            int length = numbers.getInt(at);
            Objects.checkFromIndexSize(at + 8, length, file.length - 4);
            type = Bytes.text(file, at + 4, 4);
            CRC32 crc = new CRC32();
            crc.update(file, at + 4, 4 + length);
            boolean sound = (int) crc.getValue() == numbers.getInt(at + 8 + length);
            if (!sound && Character.isUpperCase(type.charAt(0))) {
                throw SourceFormat.PNG.damaged("a chunk's checksum is wrong");
            }
            if (type.equals("fcTL") || (type.equals("IDAT") && frames == 0)) {
                frames++;
            } else if (sound && !type.equals("IDAT") && !type.equals("fdAT")) {
                keep(type, Bytes.slice(file, at + 8, length));
            }
            at += 12 + length;
        }
        if (frames > 1 && found.containsKey("acTL")) {
            throw SourceFormat.PNG.severalPictures(frames, "frames");
        }
    }

    private void keep(String type, byte[] data) throws ElicException {
        boolean text = type.equals("tEXt") || type.equals("zTXt") || type.equals("iTXt");
        if (!text && !type.equals("iCCP")) {
            found.putIfAbsent(type, data);
            return;
        }
        try {
            int at = afterZero(data, 0);
            String key = text ? Bytes.text(data, 0, at - 1) : type;
            boolean wanted = !text || key.equals(XMP_KEYWORD) || key.matches(RAW_PROFILE + "(exif|APP1|xmp|icc|icm)");
            if (!wanted || found.containsKey(key)) {
                return;
            }
            boolean deflated = type.equals("iTXt") ? data[at] != 0 : !type.equals("tEXt");
            if (type.equals("iTXt")) {
                at = afterZero(data, afterZero(data, at + 2));
            } else if (deflated) {
                at++;
            }
            found.put(key, deflated ? inflate(Bytes.from(data, at)) : Bytes.from(data, at));
        } catch (IndexOutOfBoundsException e) {
            throw SourceFormat.PNG.damaged("a " + type + " chunk is malformed");
        }
    }

    private static int afterZero(byte[] data, int at) {
        while (data[at] != 0) {
            at++;
        }
        return at + 1;
    }

    private static byte[] inflate(byte[] deflated) throws ElicException {
        byte[] data;
        try (InputStream in = Claim.counting(new InflaterInputStream(new ByteArrayInputStream(deflated)))) {
            data = in.readNBytes(MAX_INFLATED_BYTES + 1);
        } catch (ElicException e) {
            throw e;
        } catch (IOException e) {
            throw SourceFormat.PNG.damaged("its metadata does not inflate");
        }
        if (data.length > MAX_INFLATED_BYTES) {
            throw new ElicException(Reason.TOO_LARGE, "the PNG file's metadata inflates to over 64 MB");
        }
        return data;
    }

    private StoredPicture inItsColours(BufferedImage image) throws ElicException {
        byte[] profile = found.containsKey("iCCP") ? found.get("iCCP") : rawProfile("icc", "icm");
        boolean grey = (header()[9] & 2) == 0;
        if (profile != null && Profiles.isGrey(profile) == grey) {
            return picture(image, profile);
        }
        byte[] codePoints = found.get("cICP");
        if (codePoints != null && codePoints.length == 4) {
            return picture(image, PngColours.profileOfCodePoints(codePoints, grey));
        }
        if (found.containsKey("sRGB")) {
            return picture(image, null);
        }
        PngColours colours = PngColours.of(found.get("gAMA"), found.get("cHRM"), grey, header()[8]);
        ToneCurve toCoded = colours.toCoded();
        return picture(toCoded == null ? image : toCoded.applyTo(image), colours.profile());
    }

    private StoredPicture picture(BufferedImage image, byte @Nullable [] profile) {
        return new StoredPicture(image, profile, exif(), xmp());
    }

    private byte @Nullable [] exif() {
        byte[] exif = found.containsKey("eXIf") ? found.get("eXIf") : rawProfile("exif", "APP1");
        if (exif != null) {
            return Exif.withoutPrefix(exif);
        }
        byte[] orientation = found.get("orNT"); // ImageMagick's own chunk
        return orientation != null && orientation.length == 1 && orientation[0] > 1
                ? Exif.ofOrientation(orientation[0])
                : null;
    }

    private byte @Nullable [] xmp() {
        return found.containsKey(XMP_KEYWORD) ? found.get(XMP_KEYWORD) : rawProfile("xmp");
    }

    /** ImageMagick's and GIMP's way to store a block: a text of its name, its length and its bytes in hexadecimal. */
    private byte @Nullable [] rawProfile(String... names) {
        for (String name : names) {
            byte[] text = found.getOrDefault(RAW_PROFILE + name, new byte[0]);
            String[] fields = Bytes.text(text, 0, text.length).strip().split("\\s+", 3);
            String digits = fields.length == 3 ? fields[2].replaceAll("\\s", "") : "";
            if (!digits.isEmpty() && digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit)) {
                return HexFormat.of().parseHex(digits);
            }
        }
        return null;
    }
}
