package io.github.elic4j.files;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.batch.FileConversion;
import java.io.IOException;

/** What is done to one file, or to each file of a folder: encoding or decoding, with its options. Immutable. */
public final class Conversion {
    final FileConversion inside;

    private Conversion(FileConversion inside) {
        this.inside = inside;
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

    /** Whether to leave out EXIF and XMP, and with them the location. */
    public Conversion withStrip(boolean strip) {
        return new Conversion(inside.withStrip(strip));
    }

    /** Whether to convert the pictures to sRGB and leave out their profiles. */
    public Conversion withSrgb(boolean srgb) {
        return new Conversion(inside.withSrgb(srgb));
    }

    public boolean isEncoding() {
        return inside.format() == null;
    }

    /** Converts one file's bytes. */
    public byte[] apply(ElicCodec codec, byte[] source) throws IOException {
        return inside.apply(codec, source);
    }
}
