package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import java.awt.image.BufferedImage;
import java.awt.image.DirectColorModel;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads a BMP, and the profile that version 5 can embed. */
final class BmpFile {
    private static final int HEADER_AT = 14;
    private static final int COMPRESSION_AT = HEADER_AT + 16;
    private static final int ALPHA_MASK_AT = HEADER_AT + 52;
    private static final int COLOUR_SPACE_AT = HEADER_AT + 56;
    private static final int PROFILE_AT = HEADER_AT + 112;
    private static final int VERSION_3_BYTES = 40;
    private static final int VERSION_5_BYTES = 124;
    private static final int BITFIELDS = 3;

    private BmpFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        ByteBuffer numbers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int headerBytes = numbers.getInt(HEADER_AT);
        if (headerBytes >= VERSION_3_BYTES && numbers.getInt(COMPRESSION_AT) > BITFIELDS) {
            // A JPEG or PNG inside would have a size of its own, which the pixel limit has not seen.
            throw new ElicException(Reason.UNSUPPORTED, "the BMP file's compression is of a kind that is not read");
        }
        byte[] profile = null;
        if (headerBytes > VERSION_3_BYTES + 16) {
            if (headerBytes >= VERSION_5_BYTES && Bytes.has(file, COLOUR_SPACE_AT, "DEBM")) {
                profile = Bytes.slice(file, HEADER_AT + numbers.getInt(PROFILE_AT), numbers.getInt(PROFILE_AT + 4));
            }
            // The JDK refuses most other colour spaces that a header can name.
            file = file.clone();
            ByteBuffer.wrap(file).put(COLOUR_SPACE_AT, Bytes.of("BGRs"));
        }
        BufferedImage image = SourceFormat.BMP.decode(file, 0, maxPixels);
        if (headerBytes >= ALPHA_MASK_AT + 4 - HEADER_AT && numbers.getInt(COMPRESSION_AT) == BITFIELDS) {
            image = withAlphaMask(image, numbers.getInt(ALPHA_MASK_AT));
        }
        return new StoredPicture(image, profile, null, null);
    }

    /** The JDK ignores the alpha mask of 16-bit pixels. */
    private static BufferedImage withAlphaMask(BufferedImage image, int mask) {
        if (mask == 0 || !(image.getColorModel() instanceof DirectColorModel old) || old.hasAlpha()) {
            return image;
        }
        DirectColorModel model;
        try {
            model = new DirectColorModel(
                    old.getPixelSize(), old.getRedMask(), old.getGreenMask(), old.getBlueMask(), mask);
        } catch (IllegalArgumentException notAMask) {
            return image;
        }
        WritableRaster raster = model.createCompatibleWritableRaster(image.getWidth(), image.getHeight());
        raster.setDataElements(0, 0, image.getRaster());
        return new BufferedImage(model, raster, false, null);
    }
}
