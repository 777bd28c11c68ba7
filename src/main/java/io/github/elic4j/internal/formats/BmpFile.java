package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.decoders.BmpHeader;
import io.github.elic4j.internal.formats.decoders.BmpHeader.Storage;
import io.github.elic4j.internal.formats.decoders.BmpPixels;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Parts;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javax.imageio.IIOException;

/** Reads a BMP, and the profile that version 5 can embed. */
final class BmpFile {
    private static final int HEADER_AT = 14;
    private static final int DENSITY_AT = HEADER_AT + 24;

    private BmpFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException, IIOException {
        BmpHeader header = new BmpHeader(file);
        if (header.storage() == Storage.EMBEDDED) {
            return embedded(Bytes.from(file, header.pixelsAt()), maxPixels);
        }
        if (header.storage() == Storage.UNKNOWN) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "BMP files of %s bits a pixel with compression %s are not read"
                            .formatted(header.bits(), header.compression()));
        }
        byte[] profile = header.profile();
        Parts parts = new Parts();
        ByteBuffer numbers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        if (HEADER_AT + numbers.getInt(HEADER_AT) >= DENSITY_AT + 8) {
            parts.add(
                    Parts.DENSITY,
                    new Density(numbers.getInt(DENSITY_AT), numbers.getInt(DENSITY_AT + 4), Density.Unit.M).part());
        }
        SourceFormat.BMP.admit(header.width(), header.height(), maxPixels);
        BufferedImage image = BmpPixels.decode(file, header);
        return new StoredPicture(image, Metadata.none().withIccProfile(profile).withParts(parts.list()));
    }

    /** The format is given, so that a BMP cannot hold a BMP, and that another. */
    private static StoredPicture embedded(byte[] inner, long maxPixels) throws ElicException {
        return (inner[1] == 'P' ? SourceFormat.PNG : SourceFormat.JPEG).walk(inner, maxPixels);
    }
}
