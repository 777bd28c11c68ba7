package io.github.elic4j.rate;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.batch.FolderListing;
import io.github.elic4j.internal.formats.SourceFormat;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A picture with a name for tables and messages. A file is read only when it is used, so a large set fits in memory. */
public final class NamedPicture {
    private final String name;
    private final @Nullable Path file;
    private final @Nullable BufferedImage image;

    private NamedPicture(String name, @Nullable Path file, @Nullable BufferedImage image) {
        this.name = name;
        this.file = file;
        this.image = image;
    }

    public static NamedPicture of(String name, BufferedImage image) {
        return new NamedPicture(name, null, Objects.requireNonNull(image));
    }

    public static NamedPicture of(Path file) {
        return new NamedPicture(String.valueOf(file.getFileName()), file, null);
    }

    /**
     * The pictures in a folder and below it, sorted by path, or the one that a file's path names. A file counts if its
     * content or its extension is a picture's, so a damaged one fails when it is used and is not passed over.
     *
     * @throws IOException if there are none
     */
    public static List<NamedPicture> in(Path path) throws IOException {
        if (Files.isRegularFile(path)) {
            return List.of(of(path));
        }
        List<NamedPicture> pictures = new ArrayList<>();
        for (FolderListing.Item item : FolderListing.of(path, null)) {
            if (item.seemsPicture()) {
                pictures.add(new NamedPicture(item.name(), item.path(), null));
            }
        }
        if (pictures.isEmpty()) {
            throw new IOException("there are no pictures in " + path);
        }
        return List.copyOf(pictures);
    }

    public String name() {
        return name;
    }

    /** The samples that {@code elic encode} would code: upright, and not converted from their profile. Each call reads the file again. */
    public BufferedImage image() throws IOException {
        return file == null
                ? Objects.requireNonNull(image)
                : Picture.read(file, ElicCodec.defaults().maxPixels()).samples();
    }

    /** Width times height, from the header alone; 0 if that cannot be read, which {@link #image()} then reports. */
    public long pixels() {
        try {
            return file == null ? (long) image().getWidth() * image().getHeight() : SourceFormat.pixels(file);
        } catch (IOException e) {
            return 0;
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
