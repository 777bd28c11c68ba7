package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.formats.JpegMetadata;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.formats.StoredPicture;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.MetadataEdits;
import io.github.elic4j.internal.metadata.Orientation;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.TiffMetadata;
import io.github.elic4j.internal.metadata.XmpAttachments;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.internal.metadata.attachments.Trailer;
import io.github.elic4j.internal.pixels.PixelReader;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows a JPEG that is being written, and the index (MPF) and the XMP that must agree with it. */
final class JpegAttachments {
    /** A gain map is smooth, and loses nothing visible at this quality. */
    private static final int TURNED_QUALITY = 97;

    private static final int SIZE_AT = 4;
    private static final int OFFSET_AT = 8;

    private final List<byte[]> contents = new ArrayList<>();
    private final List<Attached> pictures = new ArrayList<>();
    private boolean video;
    private boolean others;
    private int length;

    /** @param at its place after the end of the main picture */
    private record Attached(int at, int size, int originalSize) {}

    private JpegAttachments() {}

    /**
     * Takes the attachments from {@code parts}, and gives the pictures among them the turn that the main one has had. If one cannot be turned,
     * all stay in {@code parts}, since each is found by its distance from the others.
     *
     * @param area of the main picture, which bounds the work on the others
     */
    static JpegAttachments take(Parts parts, long area) throws IOException {
        Orientation turn = parts.takeTurn();
        List<Part> attached = parts.list().stream()
                .filter(part -> Parts.ATTACHMENTS.contains(part.name()))
                .toList();
        byte[] unturned = turn == Orientation.UPRIGHT
                ? new byte[0]
                : Bytes.join(attached.stream().map(Part::content).toList());
        if (Trailer.samsungBlocks(unturned).stream()
                .anyMatch(block -> block.name().contains("DepthMap"))) {
            return new JpegAttachments();
        }
        // Samsung finds its blocks by their places, and its pictures there have an orientation of their own.
        int fixedFrom = Trailer.samsungStart(unturned);
        JpegAttachments all = new JpegAttachments();
        int at = 0;
        for (Part part : attached) {
            boolean picture = Parts.PICTURES.contains(part.name());
            byte[] content = picture && at < fixedFrom ? turned(part.content(), turn, area) : part.content();
            if (content == null || (picture && all.pictures.size() == Trailer.MAX_PICTURES)) {
                return new JpegAttachments();
            }
            if (picture) {
                all.pictures.add(new Attached(all.length, content.length, part.size()));
            }
            all.video |= part.name().equals(Parts.VIDEO);
            all.others |= part.name().equals(Parts.TRAILER);
            all.contents.add(content);
            all.length += content.length;
            at += part.size();
        }
        parts.take(part -> Parts.ATTACHMENTS.contains(part.name()));
        return all;
    }

    private static byte @Nullable [] turned(byte[] jpeg, Orientation turn, long area) throws IOException {
        try {
            StoredPicture stored = SourceFormat.JPEG.read(jpeg, 2 * area + (1 << 20));
            BufferedImage samples = stored.samples();
            Metadata upright = MetadataEdits.upright(stored.metadata(), turn, samples.getWidth(), samples.getHeight());
            byte[] coded =
                    JpegWriter.compressed(turn.copy(PixelReader.of(samples)).image(), TURNED_QUALITY);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            JpegWriter.write(coded, JpegSegments.of(upright, new Parts(upright), true), out);
            return out.toByteArray();
        } catch (ElicException e) {
            return null;
        }
    }

    boolean hasPictures() {
        return !pictures.isEmpty();
    }

    byte[] named(byte[] xmp) {
        return XmpAttachments.following(
                xmp,
                pictures.stream()
                        .map(picture -> picture.size() - picture.originalSize())
                        .toList(),
                video,
                others);
    }

    /**
     * The index's segment with today's sizes and places, or nothing if it lists a picture that is not there.
     *
     * @param before the main picture's bytes in front of the segment
     * @param after those behind it
     */
    byte[] indexSegment(byte @Nullable [] index, int before, int after) {
        Ifd directory = TiffMetadata.parsed(index);
        Ifd.Entry list = directory == null ? null : directory.entry(JpegMetadata.MULTI_PICTURE_ENTRIES);
        if (index == null
                || list == null
                || !JpegSegments.fits(JpegSegment.MULTI_PICTURE, index)
                || list.size() < JpegMetadata.MULTI_PICTURE_ENTRY_BYTES
                || list.valuesAt() + list.size() > index.length) {
            return new byte[0];
        }
        ByteBuffer fields = list.tiff();
        int first = (int) list.valuesAt();
        fields.putInt(first + SIZE_AT, before + 4 + JpegSegment.MULTI_PICTURE.length() + index.length + after);
        List<Attached> free = new ArrayList<>(pictures);
        for (int i = 1; i < list.size() / JpegMetadata.MULTI_PICTURE_ENTRY_BYTES; i++) {
            if (free.isEmpty()) {
                return new byte[0];
            }
            int entry = first + i * JpegMetadata.MULTI_PICTURE_ENTRY_BYTES;
            int size = fields.getInt(entry + SIZE_AT);
            Attached picture = free.stream()
                    .filter(other -> other.originalSize() == size)
                    .findFirst()
                    .orElse(free.get(0));
            free.remove(picture);
            // Places count from the index's own header.
            fields.putInt(entry + SIZE_AT, picture.size())
                    .putInt(entry + OFFSET_AT, index.length + after + picture.at());
        }
        return JpegSegments.single(JpegSegment.APP2, JpegSegment.MULTI_PICTURE, index);
    }

    void writeTo(OutputStream out) throws IOException {
        for (byte[] content : contents) {
            out.write(content);
        }
    }
}
