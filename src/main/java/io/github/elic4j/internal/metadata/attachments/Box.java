package io.github.elic4j.internal.metadata.attachments;

import io.github.elic4j.internal.metadata.Bytes;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A box of an MP4 file, and where it starts, its data starts and it ends. */
public record Box(String type, int start, int dataAt, int end) {
    private static final Pattern TYPE = Pattern.compile("[\\x20-\\x7e\\xa9]{4}");

    /** The box at {@code at}, or null if no sound one ends by {@code limit}. */
    public static @Nullable Box at(byte[] file, int at, int limit) {
        if (at > limit - 8) {
            return null;
        }
        ByteBuffer numbers = ByteBuffer.wrap(file);
        boolean wide = numbers.getInt(at) == 1 && at <= limit - 16;
        long size = wide ? numbers.getLong(at + 8) : numbers.getInt(at) == 0 ? limit - at : numbers.getInt(at);
        int header = wide ? 16 : 8;
        String type = Bytes.text(file, at + 4, 4);
        return size >= header && size <= limit - at && TYPE.matcher(type).matches()
                ? new Box(type, at, at + header, (int) (at + size))
                : null;
    }

    /** Where the boxes that follow each other from {@code at} end. */
    static int endOfAll(byte[] file, int at) {
        for (Box box = at(file, at, file.length); box != null; box = at(file, at, file.length)) {
            at = box.end();
        }
        return at;
    }
}
