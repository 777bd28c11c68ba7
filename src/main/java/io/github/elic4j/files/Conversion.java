package io.github.elic4j.files;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.batch.Strip;
import java.io.IOException;

/** What is done to one file, or to each file of a folder: encoding or decoding, with its options. Immutable. */
public final class Conversion {
    final FileConversion inside;

    // Each is remembered, so that turning one off leaves the other on.
    private final boolean strip;
    private final boolean stripLocation;

    private Conversion(FileConversion inside) {
        this(inside, false, false);
    }

    private Conversion(FileConversion inside, boolean strip, boolean stripLocation) {
        this.inside = inside.withStrip(Strip.of(strip, stripLocation));
        this.strip = strip;
        this.stripLocation = stripLocation;
    }

    /** {@code a.jpg} becomes {@code a.jpg.elic}. */
    public static Conversion encoding(EncodeOptions options) {
        return new Conversion(FileConversion.encoding(options));
    }

    /** To PNG, {@code a.png.elic} becomes {@code a.png}, and {@code a.jpg.elic} becomes {@code a.jpg.png}. */
    public static Conversion decoding(PictureFormat format, DecodeOptions options) {
        return new Conversion(FileConversion.decoding(format, options));
    }

    /** Like decoding to {@link PictureFormat#JPEG}, with a quality and a background. */
    public static Conversion decoding(JpegOptions jpeg, DecodeOptions options) {
        return new Conversion(
                FileConversion.decoding(PictureFormat.JPEG, options).withJpeg(jpeg));
    }

    /** Whether to leave out all metadata but the profile. A folder's files are then converted or failed, never copied. */
    public Conversion withStrip(boolean strip) {
        return new Conversion(inside, strip, stripLocation);
    }

    /** Like {@link #withStrip}, for the place alone. */
    public Conversion withStripLocation(boolean stripLocation) {
        return new Conversion(inside, strip, stripLocation);
    }

    /** Whether to convert the pictures to sRGB and leave out their profiles. */
    public Conversion withSrgb(boolean srgb) {
        return new Conversion(inside.withSrgb(srgb), strip, stripLocation);
    }

    public boolean isEncoding() {
        return inside.isEncoding();
    }

    /** Converts one file's bytes. */
    public byte[] apply(ElicCodec codec, byte[] source) throws IOException {
        return inside.apply(codec, source);
    }
}
