package io.github.elic4j.internal.metadata.places;

import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.attachments.Box;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the place out of an MP4 file. Boxes that may hold one become free space, so the samples stay where the tables say they are. */
final class VideoPlaces {
    /** At the top, and in {@code moov} and {@code trak}. */
    private static final Set<String> STRUCTURE = Set.of("ftyp", "mdat", "mvhd", "iods", "tkhd", "edts", "tref", "mdia");

    /** The date, title, author and copyright, and lists of such texts. */
    private static final Set<String> TEXTS =
            Set.of("©day", "©nam", "©ART", "©cpy", "©too", "cprt", "titl", "auth", "meta");

    /** A box of {@code meta} lists its keys as text. */
    private static final Pattern PLACE_KEY = Pattern.compile("(?i)location|©xyz|loci|gps|xmp|xml|exif|covr");

    private final byte[] video;
    private final ByteBuffer numbers;

    /** Samples of tracks that overlap could ask for far more erasing than the file has bytes. */
    private long room;

    private VideoPlaces(byte[] video) {
        this.video = video;
        numbers = ByteBuffer.wrap(video);
        room = video.length;
    }

    /** Changes and returns the array, or returns null if the file is not understood. */
    static byte @Nullable [] removedFrom(byte[] video) {
        try {
            new VideoPlaces(video).clean(0, video.length, 0);
            return video;
        } catch (IndexOutOfBoundsException e) {
            return null;
        }
    }

    private void clean(int from, int end, int depth) {
        int at = from;
        for (Box box = Box.at(video, at, end); box != null; box = Box.at(video, at, end)) {
            at = box.end();
            String type = box.type();
            if (type.equals("moof")) {
                throw new IndexOutOfBoundsException("the samples of a fragment are not looked into");
            } else if (type.equals("trak") && !isSoundOrPicture(box)) {
                eraseSamples(child(child(child(box, "mdia"), "minf"), "stbl"));
                free(box);
            } else if (depth < 3 && (type.equals("moov") || type.equals("trak") || type.equals("udta"))) {
                clean(box.dataAt(), box.end(), depth + 1);
            } else if (mayHoldPlace(box)) {
                free(box);
            }
        }
        Arrays.fill(video, at, end, (byte) 0);
    }

    private boolean mayHoldPlace(Box box) {
        if (!TEXTS.contains(box.type())) {
            return !STRUCTURE.contains(box.type());
        }
        String text = Bytes.text(video, box.dataAt(), box.end() - box.dataAt());
        return PLACE_KEY.matcher(text).find() || PlaceWords.hasCoordinates(text.replace('\0', ' '));
    }

    private boolean isSoundOrPicture(Box track) {
        int handler = child(child(track, "mdia"), "hdlr").dataAt() + 8;
        return Bytes.has(video, handler, "vide") || Bytes.has(video, handler, "soun");
    }

    /** The tables give each chunk's place, how many samples each run of chunks has, and each sample's size. */
    private void eraseSamples(Box tables) {
        Box chunks = child(tables, "stco", "co64");
        int runs = child(tables, "stsc").dataAt() + 8;
        int sizes = child(tables, "stsz").dataAt() + 4;
        int run = 0;
        int sample = 0;
        for (int chunk = 0; chunk < numbers.getInt(chunks.dataAt() + 4); chunk++) {
            if (run + 1 < numbers.getInt(runs - 4) && chunk + 1 >= numbers.getInt(runs + 12 * (run + 1))) {
                run++;
            }
            long at = chunks.type().equals("co64")
                    ? numbers.getLong(chunks.dataAt() + 8 + 8 * chunk)
                    : numbers.getInt(chunks.dataAt() + 8 + 4 * chunk);
            spend(1);
            for (int left = numbers.getInt(runs + 12 * run + 4); left > 0; left--, sample++) {
                int size = numbers.getInt(numbers.getInt(sizes) != 0 ? sizes : sizes + 8 + 4 * sample);
                Objects.checkFromIndexSize(at, size, video.length);
                spend(size + 1L);
                Arrays.fill(video, (int) at, (int) at + size, (byte) 0);
                at += size;
            }
        }
    }

    private void spend(long bytes) {
        room -= bytes;
        Objects.checkIndex(room, Long.MAX_VALUE);
    }

    private Box child(Box parent, String... types) {
        for (Box box = Box.at(video, parent.dataAt(), parent.end());
                box != null;
                box = Box.at(video, box.end(), parent.end())) {
            if (Arrays.asList(types).contains(box.type())) {
                return box;
            }
        }
        throw new IndexOutOfBoundsException("no " + types[0] + " box");
    }

    private void free(Box box) {
        numbers.put(box.start() + 4, Bytes.of("free"));
        Arrays.fill(video, box.dataAt(), box.end(), (byte) 0);
    }
}
