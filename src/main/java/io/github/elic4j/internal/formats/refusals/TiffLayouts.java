package io.github.elic4j.internal.formats.refusals;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.formats.decoders.TiffPage;
import io.github.elic4j.internal.formats.decoders.TiffPieces;
import io.github.elic4j.internal.formats.decoders.TiffTags;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.util.Map;
import java.util.Set;

/** Refuses the ways to store TIFF pixels that have no decoder, or come out of it wrong. */
public final class TiffLayouts {
    /** None, three for faxes, LZW, two of JPEG, Deflate under three numbers, and PackBits. */
    private static final Set<Integer> COMPRESSIONS = Set.of(1, 2, 3, 4, 5, 6, 7, 8, 32946, 50013, 32773, TiffTags.WEBP);

    private static final Map<Integer, String> OTHER_COMPRESSIONS = Map.ofEntries(
            Map.entry(32766, "NeXT"),
            Map.entry(32809, "ThunderScan"),
            Map.entry(32909, "PixarLog"),
            Map.entry(33003, "JPEG 2000"),
            Map.entry(33005, "JPEG 2000"),
            Map.entry(34661, "JBIG"),
            Map.entry(34676, "LogLuv"),
            Map.entry(34677, "LogLuv"),
            Map.entry(34712, "JPEG 2000"),
            Map.entry(34887, "LERC"),
            Map.entry(34925, "LZMA"),
            Map.entry(50000, "Zstandard"),
            Map.entry(50002, "JPEG XL"),
            Map.entry(52546, "JPEG XL"));

    private static final int UNSIGNED = 1;
    private static final int UNDEFINED = 4;

    private TiffLayouts() {}

    public static void check(TiffPage page) throws ElicException {
        int compression = page.compression();
        if (!COMPRESSIONS.contains(compression)) {
            throw notRead(OTHER_COMPRESSIONS.getOrDefault(compression, "type " + compression) + " compression");
        }
        long format = page.ifd().number(TiffTags.SAMPLE_FORMAT, UNSIGNED);
        if (format != UNSIGNED && format != UNDEFINED && !page.isFloat()) {
            throw notRead("signed or complex samples");
        }
        if (page.ifd().number(TiffTags.INK_SET, 1) != 1 && page.photometric() == TiffTags.INKS) {
            throw notRead("inks other than CMYK");
        }
        if (!depths(page).contains(page.bits()) || (page.isPlanar() && !isReadInPlanes(page))) {
            throw notRead(describe(page));
        }
        if (varies(page, TiffTags.BITS) || varies(page, TiffTags.SAMPLE_FORMAT)) {
            throw notRead("bands of different depths");
        }
        Entry offsets = page.pieceOffsets();
        for (int i = 0; offsets != null && !page.isJpeg() && i < offsets.count(); i++) {
            if (offsets.get(i) == 0) {
                throw notRead("strips or tiles left out (sparse files)");
            }
        }
    }

    private static Set<Integer> depths(TiffPage page) {
        boolean plain = page.samples() <= page.colours();
        int photometric = page.photometric();
        if (page.isFloat()) {
            boolean read = photometric <= TiffTags.RGB && !page.isJpeg() && !TiffPieces.suits(page);
            return !read ? Set.of() : plain ? Set.of(16, 32, 64) : Set.of(16, 32);
        }
        if (TiffPieces.suits(page)) {
            boolean read = photometric == TiffTags.RGB
                    || (page.isJpeg() && (photometric == TiffTags.GREY || photometric == TiffTags.INKS));
            return read ? Set.of(8) : Set.of();
        }
        Set<Integer> depths = switch (photometric) {
            case TiffTags.WHITE_IS_ZERO, TiffTags.GREY ->
                plain ? Set.of(1, 2, 4, 6, 8, 10, 12, 14, 16, 32) : Set.of(8, 16, 32);
            case TiffTags.RGB -> plain ? Set.of(8, 10, 12, 14, 16, 32) : Set.of(8, 16, 32);
            case TiffTags.PALETTE -> plain ? Set.of(1, 2, 4, 6, 8, 10, 12, 14, 16) : Set.of(8);
            case TiffTags.INKS -> Set.of(8, 16);
            case TiffTags.YCBCR -> plain ? Set.of(8, 16) : Set.of();
            case TiffTags.CIE_LAB, TiffTags.ICC_LAB, TiffTags.ITU_LAB -> plain ? Set.of(8) : Set.of();
            default -> Set.of();
        };
        return page.isJpeg() && depths.contains(8) ? Set.of(8) : depths;
    }

    private static boolean isReadInPlanes(TiffPage page) {
        return switch (page.photometric()) {
            case TiffTags.WHITE_IS_ZERO, TiffTags.GREY, TiffTags.RGB, TiffTags.INKS -> true;
            // The decoder converts the whole picture again after each strip.
            case TiffTags.YCBCR -> page.bits() == 8 && !page.isTiled() && page.pieceHeight() == page.height();
            default -> false;
        };
    }

    private static boolean varies(TiffPage page, int tag) {
        Entry values = page.ifd().entry(tag);
        for (int i = 1; values != null && i < Math.min(values.count(), page.samples()); i++) {
            if (values.get(i) != values.get(0)) {
                return true;
            }
        }
        return false;
    }

    private static String describe(TiffPage page) {
        String colours = switch (page.photometric()) {
            case TiffTags.WHITE_IS_ZERO, TiffTags.GREY -> "grey";
            case TiffTags.RGB -> "RGB";
            case TiffTags.PALETTE -> "palette indices";
            case TiffTags.INKS -> "CMYK";
            case TiffTags.YCBCR -> "YCbCr";
            case TiffTags.CIE_LAB, TiffTags.ICC_LAB, TiffTags.ITU_LAB -> "Lab";
            default -> "samples of photometric type " + page.photometric();
        };
        return page.bits() + "-bit " + (page.isFloat() ? "floating-point " : "") + colours
                + (page.hasAlpha() ? " and alpha" : "")
                + (page.isPlanar() ? " in planes" : "")
                + (page.isJpeg() ? " as JPEG" : "");
    }

    private static ElicException notRead(String what) {
        return new ElicException(Reason.UNSUPPORTED, "TIFF files with " + what + " are not read");
    }
}
