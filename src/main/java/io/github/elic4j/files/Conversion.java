package io.github.elic4j.files;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is done to each file of a folder: encoding or decoding, with its options. Immutable. */
public final class Conversion {
    private static final String ELIC = ".elic";

    private final EncodeOptions encodeOptions;
    private final DecodeOptions decodeOptions;

    /** Null when encoding. */
    private final @Nullable PictureFormat format;

    private final boolean strip;
    private final boolean srgb;

    private Conversion(
            EncodeOptions encodeOptions,
            DecodeOptions decodeOptions,
            @Nullable PictureFormat format,
            boolean strip,
            boolean srgb) {
        this.encodeOptions = encodeOptions;
        this.decodeOptions = decodeOptions;
        this.format = format;
        this.strip = strip;
        this.srgb = srgb;
    }

    /** {@code a.jpg} becomes {@code a.jpg.elic}. */
    public static Conversion encoding(EncodeOptions options) {
        return new Conversion(options, DecodeOptions.defaults(), null, false, false);
    }

    /** To PNG, {@code a.png.elic} becomes {@code a.png}, and {@code a.jpg.elic} becomes {@code a.jpg.png}. */
    public static Conversion decoding(PictureFormat format, DecodeOptions options) {
        return new Conversion(EncodeOptions.defaults(), options, format, false, false);
    }

    /** Whether to leave out EXIF and XMP, and with them the location. */
    public Conversion withStrip(boolean strip) {
        return new Conversion(encodeOptions, decodeOptions, format, strip, srgb);
    }

    /** Whether to convert the pictures to sRGB and leave out their profiles. */
    public Conversion withSrgb(boolean srgb) {
        return new Conversion(encodeOptions, decodeOptions, format, strip, srgb);
    }

    public boolean isEncoding() {
        return format == null;
    }

    /** Converts one file's bytes. */
    public byte[] apply(ElicCodec codec, byte[] source) throws IOException {
        if (format == null) {
            return ElicFiles.encode(codec, adjusted(Picture.read(source, codec.maxPixels())), encodeOptions);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        adjusted(ElicFiles.decode(codec, new ByteArrayInputStream(source), decodeOptions))
                .write(format, out);
        return out.toByteArray();
    }

    private Picture adjusted(Picture picture) throws IOException {
        Picture kept = strip ? picture.stripped() : picture;
        return srgb ? kept.inSrgb() : kept;
    }

    /**
     * Names everything but the source that an output depends on. It fails if the model cannot take the options.
     */
    public String settings(ElicModel model) throws IOException {
        String adjustments = (strip ? " strip" : "") + (srgb ? " srgb" : "");
        if (format != null) {
            return format + " " + decodeOptions + adjustments;
        }
        model.rate(encodeOptions);
        return "model " + identity(model) + " " + encodeOptions + adjustments;
    }

    /** A model's hash covers only its decoder, but the encoder's weights change the files too. */
    private static String identity(ElicModel model) throws IOException {
        if (model == ElicModel.bundled()) {
            return model.hash();
        }
        MessageDigest digest = Manifest.newDigest();
        model.network().toSafetensors().write(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        return model.hash() + "/" + Manifest.finish(digest);
    }

    /** Reads a source whole, unless its first bytes show that it is something else, such as a long video. */
    byte[] read(InputStream in) throws IOException {
        byte[] start = in.readNBytes(SourceFormat.SIGNATURE_BYTES);
        if (format == null) {
            SourceFormat.of(start);
        } else if (!Elic.isElic(start)) {
            return start;
        }
        return Bytes.join(start, in.readAllBytes());
    }

    /** The source's area, or 0 if that cannot be told; converting it then says why. */
    long pixels(Path source) {
        try {
            if (format == null) {
                return Picture.pixels(source);
            }
            ImageInfo info = Elic.info(source);
            return (long) info.width() * info.height();
        } catch (IOException e) {
            return 0;
        }
    }

    String outputName(String source) {
        if (format == null) {
            return source + ELIC;
        }
        String name = source.replaceFirst("(?i)(?<=[^/])\\.elic$", "");
        int dot = name.lastIndexOf('.');
        boolean suits = dot >= 0 && PictureFormat.named(name.substring(dot + 1)).equals(Optional.of(format));
        return suits ? name : name + "." + format.extension();
    }
}
