package io.github.elic4j.internal.metadata;

import io.github.elic4j.ElicException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Photoshop's image resources: numbered blocks, of which one holds the IPTC records and others paths, guides and print settings. */
public final class Photoshop {
    public static final Set<Integer> THUMBNAILS = Set.of(0x409, 0x40c);
    private static final int IPTC = 0x404;
    private static final int TAG_MARKER = 0x1c;

    /** One block, and where in the resources it starts, its data starts and ends, and its padding ends. */
    private record Block(int id, int start, int dataAt, int dataEnd, int end) {}

    private Photoshop() {}

    /** Adds the IPTC records and the other blocks as two parts. {@code iptc}, from elsewhere in the file, outranks the block's. */
    public static void split(byte @Nullable [] resources, byte @Nullable [] iptc, Parts parts) throws ElicException {
        byte[] all = resources == null ? new byte[0] : resources;
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        ByteArrayOutputStream others = new ByteArrayOutputStream();
        int end = forEach(all, block -> {
            if (block.id() == IPTC) {
                records.write(all, block.dataAt(), block.dataEnd() - block.dataAt());
            } else {
                others.write(all, block.start(), block.end() - block.start());
            }
        });
        others.write(all, end, all.length - end);
        parts.add(Parts.IPTC, iptc == null ? records.toByteArray() : iptc);
        boolean differs = iptc != null && records.size() > 0 && !unpadded(iptc).equals(unpadded(records.toByteArray()));
        parts.add(Parts.SPARE_IPTC, differs ? records.toByteArray() : null);
        parts.add(Parts.PHOTOSHOP, others.toByteArray());
    }

    private static String unpadded(byte[] records) {
        return Bytes.text(records).trim();
    }

    /** Whether a block places things on the picture: the working path, guides, slices, saved paths, or the clipping path's name. */
    static boolean isGeometry(int id) {
        return id == 0x401 || id == 0x408 || id == 0x41a || (id >= 2000 && id <= 3000);
    }

    /** Whether a block that a file calls IPTC is bare records. Some programs wrap them in resources. */
    public static boolean isRecords(byte[] block) {
        return block.length > 0 && block[0] == TAG_MARKER;
    }

    /** The reverse of {@link #split}. */
    public static byte[] joined(byte @Nullable [] iptc, byte @Nullable [] others) {
        byte[] rest = others == null ? new byte[0] : others;
        if (iptc == null) {
            return rest;
        }
        ByteBuffer block = ByteBuffer.allocate(12 + even(iptc.length));
        block.put(Bytes.of("8BIM"))
                .putShort((short) IPTC)
                .putShort((short) 0)
                .putInt(iptc.length)
                .put(iptc);
        return Bytes.join(block.array(), rest);
    }

    /** The sound blocks whose numbers pass the test. */
    public static byte[] only(byte[] resources, IntPredicate wanted) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        forEach(resources, block -> {
            if (wanted.test(block.id())) {
                kept.write(resources, block.start(), block.end() - block.start());
            }
        });
        return kept.toByteArray();
    }

    /** Returns where the sound blocks end. */
    private static int forEach(byte[] resources, Consumer<Block> action) {
        ByteBuffer numbers = ByteBuffer.wrap(resources);
        int at = 0;
        while (at <= resources.length - 12) {
            int dataAt = at + 10 + even(1 + (resources[at + 6] & 255));
            int size = dataAt > resources.length ? -1 : numbers.getInt(dataAt - 4);
            if (size < 0 || size > resources.length - dataAt || resources[at] == 0) {
                break;
            }
            int end = Math.min(resources.length, dataAt + even(size));
            action.accept(new Block(numbers.getChar(at + 4), at, dataAt, dataAt + size, end));
            at = end;
        }
        return at;
    }

    private static int even(int length) {
        return length + (length & 1);
    }
}
