package io.github.elic4j.internal.metadata;

import io.github.elic4j.ElicException;
import io.github.elic4j.Metadata;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.container.PartList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names of a picture's {@link Metadata#parts()}, which are part of the format, and a list of them. A reader adds to the list. A writer
 * takes from it what its format can hold, and so knows what is left.
 */
public final class Parts {
    /** These three are no parts. Users see them under these names, beside the parts. */
    public static final String PROFILE = "profile.icc";

    public static final String EXIF = "metadata.exif";
    public static final String XMP = "metadata.xmp";

    public static final String IPTC = "iptc.iim";
    public static final String PHOTOSHOP = "photoshop.irb";
    public static final String COMMENT = "comment.txt";
    public static final String TEXT = "text.txt";
    public static final String DENSITY = "density.txt";
    public static final String GEOTIFF = "geotiff.tags";
    public static final String TIFF_TAGS = "tiff.tags";

    /** The turn that made the picture upright, which its attached pictures and its georeferencing have not had. */
    public static final String ORIENTATION = "orientation.txt";

    /** A turned picture's XMP as it was, if that holds a depth map or a crop; and its resources, if they hold paths or guides. */
    public static final String UNTURNED_XMP = "unturned.xmp";

    public static final String UNTURNED_PHOTOSHOP = "unturned.irb";

    /** A file's further blocks of these kinds, which viewers ignore. */
    public static final String SPARE_EXIF = "spare.exif";

    public static final String SPARE_XMP = "spare.xmp";
    static final String SPARE_IPTC = "spare.iim";

    /** The linear profile of a picture that has been taken to gamma 2.2. */
    public static final String LINEAR_PROFILE = "linear.icc";

    public static final String PICTURE_INDEX = "pictures.mpf";
    public static final String GAIN_MAP = "gain-map.jpg";
    public static final String DEPTH_MAP = "depth-map.jpg";
    public static final String PICTURE = "picture.jpg";
    public static final String VIDEO = "video.mp4";
    public static final String TRAILER = "trailer.bin";

    /** What follows the end of any file but a JPEG. */
    public static final String APPENDED = "appended.bin";

    /** These follow the name that the source's format has for a block of no kind that is known here. */
    public static final String JPEG_SEGMENT = ".jpeg-segment";

    public static final String PNG_CHUNK = ".png-chunk";
    public static final String WEBP_CHUNK = ".webp-chunk";
    public static final String GIF_EXTENSION = ".gif-extension";

    public static final Set<String> PICTURES = Set.of(GAIN_MAP, DEPTH_MAP, PICTURE);

    /** In their order, these make up what follows a JPEG's end. */
    public static final Set<String> ATTACHMENTS = Set.of(GAIN_MAP, DEPTH_MAP, PICTURE, VIDEO, TRAILER);

    /** They stay true of any cut or size of the picture, and show none of it. */
    static final Set<String> DESCRIPTIVE = Set.of(IPTC, COMMENT, TEXT, DENSITY);

    private final List<Part> list = new ArrayList<>();

    public Parts() {}

    public Parts(Metadata metadata) {
        list.addAll(metadata.parts());
    }

    /** All that the metadata holds, with the profile, EXIF and XMP first. */
    public static List<Part> everything(Metadata metadata) {
        List<Part> all = new ArrayList<>();
        metadata.iccProfile().ifPresent(content -> all.add(new Part(PROFILE, content)));
        metadata.exif().ifPresent(content -> all.add(new Part(EXIF, content)));
        metadata.xmp().ifPresent(content -> all.add(new Part(XMP, content)));
        all.addAll(metadata.parts());
        return all;
    }

    /** Passes over what is absent or empty. */
    public void add(String name, byte @Nullable [] content) throws ElicException {
        if (content != null && content.length > 0) {
            list.add(new Part(name, content));
            checkCount(list.size());
        }
    }

    /** Adds what follows the end of a picture file, unless it is only padding. */
    public void addAppended(byte[] appended) throws ElicException {
        add(APPENDED, Bytes.isPadding(appended) ? null : appended);
    }

    public static void checkCount(int parts) throws ElicException {
        PartList.checkCount(parts);
    }

    /** The same for a name from a file, which may hold any character. */
    public void addUnknown(String type, String suffix, byte[] content) throws ElicException {
        add(type.strip().replaceAll("[^A-Za-z0-9]", "0").concat(type.isBlank() ? "0" : "") + suffix, content);
    }

    /** Removes and returns the parts that pass the test. */
    public List<Part> take(Predicate<Part> test) {
        Map<Boolean, List<Part>> sorted = list.stream().collect(Collectors.partitioningBy(test));
        list.clear();
        list.addAll(sorted.getOrDefault(false, List.of()));
        return sorted.getOrDefault(true, List.of());
    }

    /** Removes the first part of this name, and returns its content. */
    public byte @Nullable [] take(String name) {
        for (int i = 0; i < list.size(); i++) {
            if (list.get(i).name().equals(name)) {
                return list.remove(i).content();
            }
        }
        return null;
    }

    /** Removes the density and returns it in a format's unit, unless its numbers would not be from 1 to {@code most} there. */
    public @Nullable Density takeDensity(UnaryOperator<Density> inUnit, long most) {
        for (int i = 0; i < list.size(); i++) {
            Density density =
                    list.get(i).name().equals(DENSITY) ? Density.of(list.get(i).content()) : null;
            if (density != null && inUnit.apply(density).fits(most)) {
                list.remove(i);
                return inUnit.apply(density);
            }
        }
        return null;
    }

    /** Removes the note of the turn, and returns it. */
    public Orientation takeTurn() {
        byte[] code = take(ORIENTATION);
        return Orientation.of(code == null || code.length != 1 ? 1 : code[0] - '0')
                .orElse(Orientation.UPRIGHT);
    }

    public List<Part> list() {
        return List.copyOf(list);
    }

    /** The names of those left, each once. The two that only serve others are not worth a word. */
    public List<String> names() {
        return list.stream()
                .map(Part::name)
                .filter(name -> !name.equals(ORIENTATION) && !name.equals(PICTURE_INDEX))
                .distinct()
                .toList();
    }
}
