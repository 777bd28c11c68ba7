package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import io.github.elic4j.internal.metadata.TiffMetadata;
import io.github.elic4j.internal.pixels.Cmyk;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a TIFF of one page. Thumbnails, lower resolutions and masks are not pages. */
final class TiffFile {
    private static final int SUBFILE_TYPE = 254;
    private static final int REDUCED_OR_MASK = 0b101;
    private static final int OLD_SUBFILE_TYPE = 255;
    private static final int WIDTH = 256;
    private static final int BITS = 258;
    private static final int PHOTOMETRIC = 262;
    private static final int RGB = 2;
    private static final int FIRST_LAB = 8;
    private static final int SENSOR_MOSAIC = 32803;
    private static final int STRIP_OFFSETS = 273;
    private static final int STRIP_BYTES = 279;
    private static final int TILE_OFFSETS = 324;
    private static final int TILE_BYTES = 325;
    private static final int SAMPLE_FORMAT = 339;
    private static final int SIGNED = 2;
    private static final int FIRST_PRIVATE_TAG = 32768;
    private static final int PROFILE = 34675;
    private static final int DNG_VERSION = 50706;
    private static final int MAX_DIRECTORIES = 1000;

    private TiffFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException {
        Ifd page = null;
        int pageIndex = 0;
        int pages = 0;
        Ifd first = Ifd.first(file);
        Set<Long> seen = new HashSet<>();
        for (Ifd ifd = first; ; ifd = ifd.at(ifd.link())) {
            if (isPage(ifd)) {
                pages++;
                page = ifd;
                pageIndex = seen.size();
            }
            if (ifd.link() == 0 || !seen.add(ifd.link()) || seen.size() == MAX_DIRECTORIES) {
                break;
            }
        }
        if (page == null
                || first.entry(DNG_VERSION) != null
                || Bytes.has(file, 8, "CR\2")
                || page.number(PHOTOMETRIC, 1) == SENSOR_MOSAIC) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "the file is a camera's raw file, or holds only a preview; develop it first");
        }
        if (pages > 1) {
            throw SourceFormat.TIFF.severalPictures(pages, "pages");
        }
        for (Entry entry : page.entries()) {
            if (entry.tag() < FIRST_PRIVATE_TAG) {
                Objects.checkFromIndexSize(entry.valuesAt(), entry.size(), file.length);
            }
        }
        checkPresent(page.entry(STRIP_OFFSETS), page.entry(STRIP_BYTES), file.length);
        checkPresent(page.entry(TILE_OFFSETS), page.entry(TILE_BYTES), file.length);
        byte[] profile = page.bytes(PROFILE);

        checkSamples(page);

        int index = pageIndex;
        // The decoder must not see the profile: it converts JPEG-compressed samples into it a second time.
        Entry profileEntry = page.entry(PROFILE);
        byte[] unprofiled = profileEntry == null ? file : profileEntry.hidden();
        BufferedImage image = SourceFormat.TIFF.decode(unprofiled, index, maxPixels, (reader, param) -> {
            param.setDestinationType(reader.getRawImageType(index));
            return reader.read(index, param);
        });
        if (image.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_CMYK) {
            // TwelveMonkeys has taken whichever CMYK profile this machine has installed.
            image = Cmyk.labelled(image, profile);
        }
        return new StoredPicture(image, TiffMetadata.of(page));
    }

    /** Refuses what has no one meaning as a picture, or comes out of the decoder in wrong colours. */
    private static void checkSamples(Ifd page) throws ElicException {
        long bits = page.number(BITS, 1);
        long photometric = page.number(PHOTOMETRIC, 1);
        if (page.number(SAMPLE_FORMAT, 1) == SIGNED
                || (photometric == RGB && bits < 8)
                || (photometric >= FIRST_LAB && bits > 8)) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "TIFF files of signed samples, RGB under 8 bits or 16-bit Lab are not read");
        }
    }

    private static boolean isPage(Ifd ifd) {
        return ifd.entry(WIDTH) != null
                && (ifd.number(SUBFILE_TYPE, 0) & REDUCED_OR_MASK) == 0
                && ifd.number(OLD_SUBFILE_TYPE, 1) != 2;
    }

    private static void checkPresent(@Nullable Entry offsets, @Nullable Entry lengths, int fileBytes) {
        if (offsets != null && lengths != null) {
            for (int i = 0; i < Math.min(offsets.count(), lengths.count()); i++) {
                Objects.checkFromIndexSize(offsets.get(i), lengths.get(i), fileBytes);
            }
        }
    }
}
