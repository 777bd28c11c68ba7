package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.formats.decoders.TiffPage;
import io.github.elic4j.internal.formats.decoders.TiffPieces;
import io.github.elic4j.internal.formats.decoders.TiffPixels;
import io.github.elic4j.internal.formats.decoders.TiffTags;
import io.github.elic4j.internal.formats.jpeg.JpegScans;
import io.github.elic4j.internal.formats.refusals.TiffContents;
import io.github.elic4j.internal.formats.refusals.TiffLayouts;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import io.github.elic4j.internal.metadata.TiffMetadata;
import io.github.elic4j.internal.pixels.Cmyk;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.imageio.IIOException;

/** Reads a TIFF of one page. Thumbnails and lower resolutions are not pages. */
final class TiffFile {
    private static final int SUBFILE_TYPE = 254;
    private static final int REDUCED = 1;
    private static final int MASK = 4;
    private static final int OLD_SUBFILE_TYPE = 255;
    private static final int PAGE_NUMBER = 297;
    private static final int SUB_DIRECTORIES = 330;
    private static final int OLD_JPEG_START = 513;
    private static final int DNG_VERSION = 50706;
    private static final Set<Integer> SENSOR_DATA = Set.of(32803, 34892);
    private static final int MAX_DIRECTORIES = 1000;
    /** Tiles may be larger than the picture, and up to 4096x4096 than the pixel limit too. */
    private static final long USUAL_TILE_PIXELS = 1 << 24;

    private TiffFile() {}

    static StoredPicture read(byte[] file, long maxPixels) throws ElicException, IIOException {
        TiffPage pixels = onlyPage(file);
        Ifd page = pixels.ifd();
        if (pixels.samples() == 0 || pixels.pieceWidth() == 0 || pixels.pieceHeight() == 0) {
            throw SourceFormat.TIFF.damaged("its strips or tiles are empty");
        }
        TiffContents.check(pixels);
        TiffLayouts.check(pixels);
        Metadata metadata = TiffMetadata.of(page);
        BufferedImage image = decode(file, pixels, maxPixels);
        if (image.getColorModel().getComponentSize(0) > Byte.SIZE && TiffMetadata.describesMeasurements(page)) {
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    "the TIFF file's samples are a map's or a microscope's measurements, which 8 bits would falsify");
        }
        TiffContents.checkPadding(pixels, image.getRaster());
        if (image.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_CMYK) {
            // TwelveMonkeys has taken whichever CMYK profile this machine has installed.
            image = Cmyk.labelled(image, metadata.iccProfile().orElse(null));
        }
        return new StoredPicture(image, metadata);
    }

    private static TiffPage onlyPage(byte[] file) throws ElicException {
        if (Ifd.first(file).entry(DNG_VERSION) != null
                || Bytes.has(file, 8, "CR\2")
                || Bytes.has(file, 8, "IIIICwaR")
                || Bytes.has(file, 8, "MMMMRawC")) {
            throw cameraRaw();
        }
        TiffPage page = null;
        int pages = 0;
        long largestPreview = 0;
        boolean masked = false;
        for (TiffPage picture : pictures(file)) {
            long kind = picture.ifd().number(SUBFILE_TYPE, 0);
            if (SENSOR_DATA.contains(picture.photometric())) {
                throw cameraRaw();
            } else if ((kind & REDUCED) != 0 || picture.ifd().number(OLD_SUBFILE_TYPE, 1) == 2) {
                largestPreview = Math.max(largestPreview, (long) picture.width() * picture.height());
            } else if ((kind & MASK) != 0) {
                masked = true;
            } else {
                pages++;
                page = picture;
            }
        }
        if (page == null || largestPreview > (long) page.width() * page.height()) {
            throw cameraRaw();
        } else if (pages > 1) {
            throw SourceFormat.TIFF.severalPictures(pages, "pages or layers");
        } else if (masked) {
            throw TiffContents.holdsMore("has a separate mask");
        }
        return page;
    }

    private static ElicException cameraRaw() {
        return new ElicException(
                Reason.UNSUPPORTED, "the file is a camera's raw file, or holds only a preview; develop it first");
    }

    /** The directories that have a size: those of the chain, and all that hang from them. */
    private static List<TiffPage> pictures(byte[] file) throws ElicException {
        List<TiffPage> found = new ArrayList<>(List.of(TiffPage.first(file)));
        Set<Long> seen = new HashSet<>(List.of(0L, found.get(0).at()));
        // Directories that do not overlap fit the file together, at 12 bytes a field.
        long fieldsLeft = file.length;
        for (int i = 0; i < found.size(); i++) {
            TiffPage directory = found.get(i);
            Entry children = directory.ifd().entry(SUB_DIRECTORIES);
            for (int child = -1; child < (children == null ? 0 : children.count()); child++) {
                long offset = child < 0 || children == null ? next(directory) : children.get(child);
                fieldsLeft--;
                if (seen.add(offset)) {
                    found.add(directory.other(offset));
                    fieldsLeft -= found.getLast().ifd().entries().size();
                }
                if (fieldsLeft < 0) {
                    throw SourceFormat.TIFF.damaged("its directories overlap");
                } else if (found.size() > MAX_DIRECTORIES) {
                    throw TiffContents.holdsMore("has over " + MAX_DIRECTORIES + " pages or layers");
                }
            }
        }
        found.removeIf(directory -> directory.ifd().entry(TiffTags.WIDTH) == null);
        return found;
    }

    /** A link that leads nowhere means a lost page, unless the link is itself missing or the page says it is alone. */
    private static long next(TiffPage directory) {
        long link = 0;
        try {
            link = directory.ifd().link();
            return link == 0 ? 0 : directory.other(link).at();
        } catch (IndexOutOfBoundsException e) {
            Entry number = directory.ifd().entry(PAGE_NUMBER);
            if (link == 0 || (number != null && number.count() == 2 && number.get(1) == 1)) {
                return 0;
            }
            throw e;
        }
    }

    private static BufferedImage decode(byte[] file, TiffPage page, long maxPixels) throws ElicException, IIOException {
        SourceFormat.TIFF.checkSize(page.width(), page.height(), maxPixels);
        SourceFormat.TIFF.checkSize(
                page.pieceWidth(), Math.max(page.height(), page.pieceHeight()), Math.max(maxPixels, USUAL_TILE_PIXELS));
        checkPresent(page, file.length);
        if (page.isJpeg()) {
            checkScans(file, page);
        }
        if (TiffPieces.suits(page)) {
            SourceFormat.TIFF.admit(page.width(), page.height(), maxPixels);
            return TiffPieces.decode(file, page, page.isJpeg() ? TiffFile::jpegSamples : TiffFile::webpSamples);
        }
        // The input may be wider than the page by a part of a tile.
        long inputPixels = ((long) page.width() + page.pieceWidth()) * page.height();
        return SourceFormat.TIFF.decode(
                TiffPixels.input(file, page), 0, inputPixels, (reader, param) -> TiffPixels.read(reader, param, page));
    }

    /**
     * The decoders of faxes, JPEG and YCbCr make up what is missing. The others fail, so for those a length that runs past the
     * end of the file is just a wrong number.
     */
    private static void checkPresent(TiffPage page, int fileBytes) {
        Entry offsets = page.pieceOffsets();
        Entry lengths = page.pieceLengths();
        boolean strict = !page.isJpeg() && !page.isFax() && page.photometric() != TiffTags.YCBCR;
        for (int i = 0; offsets != null && lengths != null && i < Math.min(offsets.count(), lengths.count()); i++) {
            Objects.checkFromIndexSize(offsets.get(i), strict ? 0 : lengths.get(i), fileBytes);
        }
    }

    private static void checkScans(byte[] file, TiffPage page) throws ElicException {
        long allowance = (long) TiffPieces.MOST_READINGS * file.length;
        BitSet seen = new BitSet();
        for (Entry starts : Arrays.asList(page.pieceOffsets(), page.ifd().entry(OLD_JPEG_START))) {
            for (int i = 0; starts != null && i < starts.count(); i++) {
                int start = Math.clamp(starts.get(i), 0, file.length);
                allowance -= seen.get(start) ? 0 : JpegScans.checkCount(file, start);
                seen.set(start);
                if (allowance < 0) {
                    throw SourceFormat.TIFF.damaged("its strips or tiles overlap");
                }
            }
        }
    }

    private static Raster jpegSamples(byte[] piece, long maxPixels) throws ElicException {
        // The page's tables have been put before it, and they too could hold scans.
        JpegScans.checkCount(piece, 0);
        return SourceFormat.JPEG.decode(piece, 0, maxPixels, (reader, param) -> reader.readRaster(0, param));
    }

    private static Raster webpSamples(byte[] piece, long maxPixels) throws ElicException {
        return SourceFormat.WEBP.walk(piece, maxPixels).samples().getRaster();
    }
}
