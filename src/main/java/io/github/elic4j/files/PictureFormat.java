package io.github.elic4j.files;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The formats that an .elic file can be decoded to. Each gets all the metadata that it can hold. */
public enum PictureFormat {
    PNG("png"),
    JPEG("jpg", "jpeg", "jpe", "jfif"),
    TIFF("tif", "tiff");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> extensions;

    PictureFormat(String... extensions) {
        this.extensions = List.of(extensions);
    }

    /** The usual extension, without a dot. */
    public String extension() {
        return extensions.get(0);
    }

    /** The format that has this extension, in either case and without a dot. */
    public static Optional<PictureFormat> named(String extension) {
        for (PictureFormat format : values()) {
            if (format.extensions.contains(extension.toLowerCase(Locale.ROOT))) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }

    /** The format that the file's name asks for. */
    public static PictureFormat of(Path file) throws ElicException {
        String name = String.valueOf(file.getFileName());
        Optional<PictureFormat> format = named(name.substring(name.lastIndexOf('.') + 1));
        if (format.isEmpty()) {
            throw new ElicException(
                    Reason.UNSUPPORTED, "cannot write " + name + ": its name must end in .png, .jpg or .tif");
        }
        return format.get();
    }
}
