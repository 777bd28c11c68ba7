package io.github.elic4j.internal.formats.refusals;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.formats.decoders.TiffPage;
import io.github.elic4j.internal.formats.decoders.TiffTags;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Ifd.Entry;
import java.awt.image.Raster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a TIFF page that holds more than a decoder shows of it: further planes, layers or bands. */
public final class TiffContents {
    private static final int DESCRIPTION = 270;
    private static final int VOLUME_DEPTH = 32997;
    /** MetaMorph gives it one value for each plane. */
    private static final int STACK_PLANES = 33629;

    private static final int PHOTOSHOP_DATA = 37724;
    private static final String PHOTOSHOP_START = "Adobe Photoshop Document Data Block\0";
    private static final Set<String> LAYER_KEYS = Set.of("Layr", "Lr16", "Lr32");

    private static final Pattern IMAGEJ_PLANES = Pattern.compile("\\nimages=(\\d{1,9})");
    private static final Pattern OME_SIZE = Pattern.compile("\\sSize([ZTC])=[\"'](\\d{1,9})");
    private static final Pattern ARRAY_SHAPE = Pattern.compile("(?:\"shape\": ?\\[|^shape=\\()([\\d, ]{1,99})");

    private TiffContents() {}

    public static void check(TiffPage page) throws ElicException {
        Ifd ifd = page.ifd();
        Entry stack = ifd.entry(STACK_PLANES);
        long planes = Math.max(
                Math.max(ifd.number(VOLUME_DEPTH, 1), stack == null ? 1 : stack.count()), describedPlanes(page));
        if (planes > 1) {
            throw holdsMore("is a stack of " + planes + " planes");
        }
        byte[] photoshop = ifd.bytes(PHOTOSHOP_DATA);
        if (photoshop != null && hasLayers(photoshop)) {
            throw holdsMore("has Photoshop layers");
        }
        boolean mayBePadding =
                page.samples() == 4 && page.photometric() == TiffTags.RGB && !page.isPlanar() && !page.isFloat();
        if (page.otherBands() > 0 && !mayBePadding) {
            throw otherBands(page);
        }
    }

    /** The one other band that gets as far as the decoder is let go if it has a single value. */
    public static void checkPadding(TiffPage page, Raster samples) throws ElicException {
        int[] row = new int[samples.getWidth()];
        for (int y = 0; page.otherBands() > 0 && y < samples.getHeight(); y++) {
            int first = samples.getSample(0, 0, page.colours());
            samples.getSamples(0, y, row.length, 1, page.colours(), row);
            if (Arrays.stream(row).anyMatch(sample -> sample != first)) {
                throw otherBands(page);
            }
        }
    }

    /** ImageJ and tifffile may write a stack behind one directory, and OME spreads one over several files. */
    private static long describedPlanes(TiffPage page) {
        Entry entry = page.ifd().entry(DESCRIPTION);
        if (entry == null || entry.valuesAt() + entry.size() > entry.tiff().limit()) {
            return 1;
        }
        String text = Bytes.text(entry.bytes(), 0, (int) entry.size());
        if (text.startsWith("ImageJ=") || text.startsWith("SCIFIO=")) {
            Matcher images = IMAGEJ_PLANES.matcher(text);
            return images.find() ? Long.parseLong(images.group(1)) : 1;
        }
        double planes = 1;
        Matcher shape = ARRAY_SHAPE.matcher(text);
        if (text.contains("<OME") || text.contains(":OME")) {
            for (var size : OME_SIZE.matcher(text).results().limit(3).toList()) {
                planes *= Math.max(
                        1, Long.parseLong(size.group(2)) / (size.group(1).equals("C") ? page.samples() : 1));
            }
        } else if (shape.find()) {
            for (String side : shape.group(1).split("[, ]+", -1)) {
                planes *= side.isEmpty() ? 1 : Double.parseDouble(side);
            }
            planes /= (double) page.width() * page.height() * page.samples();
        }
        return (long) planes;
    }

    /** A single layer is the picture itself: Photoshop keeps one whenever there is transparency. */
    private static boolean hasLayers(byte[] data) {
        if (!Bytes.has(data, 0, PHOTOSHOP_START)) {
            return Bytes.has(data, 0, "Adobe Photoshop"); // The form for documents of gigabytes.
        }
        int at = PHOTOSHOP_START.length();
        boolean reversed = Bytes.has(data, at, "MIB8");
        ByteBuffer blocks = ByteBuffer.wrap(data).order(reversed ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        while (at <= data.length - 14) {
            String key = Bytes.text(
                    ByteBuffer.allocate(4).putInt(blocks.getInt(at + 4)).array(), 0, 4);
            long length = Integer.toUnsignedLong(blocks.getInt(at + 8));
            // The count is negated if the picture has alpha.
            if (LAYER_KEYS.contains(key) && length >= 2 && Math.abs(blocks.getShort(at + 12)) > 1) {
                return true;
            }
            at = (int) Math.min(data.length, at + 12 + (length + 3) / 4 * 4);
        }
        return false;
    }

    private static ElicException otherBands(TiffPage page) {
        int bands = page.otherBands();
        return holdsMore(
                "has " + (bands == 1 ? "a band that is" : bands + " bands that are") + " neither colour nor alpha");
    }

    public static ElicException holdsMore(String how) {
        return new ElicException(
                Reason.UNSUPPORTED, "the TIFF file " + how + ", and an .elic file holds one picture with its alpha");
    }
}
