package io.github.elic4j.internal.batch;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.picture.ImageEncoder;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is done to each file of a folder. It is what a {@code Conversion} holds, and it travels to Spark's executors whole.
 *
 * @param format what to decode to; null when encoding
 */
public record FileConversion(
        EncodeOptions encodeOptions,
        DecodeOptions decodeOptions,
        @Nullable PictureFormat format,
        JpegOptions jpeg,
        boolean strip,
        boolean srgb)
        implements Serializable {
    private static final String ELIC = ".elic";
    private static final long COPY_BYTES_PER_PIXEL = 4;

    /** An opaque copy for JPEG, and the file as it grows in memory. */
    private static final long WRITING_BYTES_PER_PIXEL = 8;

    public static FileConversion encoding(EncodeOptions options) {
        return new FileConversion(options, DecodeOptions.defaults(), null, JpegOptions.defaults(), false, false);
    }

    public static FileConversion decoding(PictureFormat format, DecodeOptions options) {
        return new FileConversion(EncodeOptions.defaults(), options, format, JpegOptions.defaults(), false, false);
    }

    public FileConversion withJpeg(JpegOptions jpeg) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb);
    }

    public FileConversion withStrip(boolean strip) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb);
    }

    public FileConversion withSrgb(boolean srgb) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb);
    }

    /** Converts one file's bytes. */
    public byte[] apply(ElicCodec codec, byte[] source) throws IOException {
        return inOneTurn(codec, () -> {
            if (format == null) {
                return ElicFiles.encode(codec, adjusted(Picture.read(source, codec.maxPixels())), encodeOptions);
            }
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            write(decode(codec, new ByteArrayInputStream(source)), out);
            return out.toByteArray();
        });
    }

    /** The first half of decoding. */
    public Picture decode(ElicCodec codec, InputStream source) throws IOException {
        return adjusted(ElicFiles.decode(codec, source, decodeOptions));
    }

    /** And the second. */
    public void write(Picture picture, OutputStream out) throws IOException {
        if (format == PictureFormat.JPEG) {
            picture.writeJpeg(jpeg, out);
        } else {
            picture.write(PictureFormat.PNG, out);
        }
    }

    /** Runs this conversion's steps, of which the first waits for the memory of all. */
    public <T> T inOneTurn(ElicCodec codec, Claim.Call<T> steps) throws IOException {
        return Claim.during((width, height) -> afterFirstStep(codec, width, height), steps);
    }

    private Need afterFirstStep(ElicCodec codec, int width, int height) {
        Need copies = Need.NOTHING.plusPerhaps(
                ((srgb ? COPY_BYTES_PER_PIXEL : 0) + (format == null ? 0 : WRITING_BYTES_PER_PIXEL)) * width * height);
        if (format != null) {
            return copies;
        }
        // The picture may yet be turned.
        Need wide = ImageEncoder.need(width, height, encodeOptions, codec);
        Need tall = ImageEncoder.need(height, width, encodeOptions, codec);
        return copies.plus(
                new Need("", Math.min(wide.least(), tall.least()), Math.max(wide.most(), tall.most()), wide.shared()));
    }

    private Picture adjusted(Picture picture) throws IOException {
        Picture kept = strip ? picture.stripped() : picture;
        return srgb ? kept.inSrgb() : kept;
    }

    /** Reads a source whole, unless its first bytes show that it is something else, such as a long video. */
    byte[] read(InputStream in) throws IOException {
        byte[] start = in.readNBytes(SourceFormat.SIGNATURE_BYTES);
        if (format == null) {
            SourceFormat.of(start);
        } else if (!Elic.isElic(start)) {
            return start;
        }
        return Bytes.join(start, Claim.counting(in).readAllBytes());
    }

    /** The source's area, or 0 if that cannot be told; converting it then says why. */
    long pixels(Path source) {
        try {
            if (format == null) {
                return SourceFormat.pixels(source);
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
