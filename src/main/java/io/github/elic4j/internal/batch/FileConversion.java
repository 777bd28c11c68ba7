package io.github.elic4j.internal.batch;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.formats.SourceFormat;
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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What is done to each file of a folder. It is what a {@code Conversion} holds, and it travels to Spark's executors whole.
 *
 * @param format what to decode to; null when encoding
 * @param alwaysConvert whether a folder's picture is encoded even if that saves little or nothing
 */
public record FileConversion(
        EncodeOptions encodeOptions,
        DecodeOptions decodeOptions,
        @Nullable PictureFormat format,
        JpegOptions jpeg,
        Strip strip,
        boolean srgb,
        boolean alwaysConvert)
        implements Serializable {
    private static final long COPY_BYTES_PER_PIXEL = 4;

    /** An opaque copy for JPEG, and the file as it grows in memory. */
    private static final long WRITING_BYTES_PER_PIXEL = 8;

    /**
     * A converted file.
     *
     * @param note what the user must be told about it, such as what it could not hold; or null
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Result(byte[] bytes, @Nullable String note) {
        /** With one more thing to say, unless that is null. */
        Result and(@Nullable String more) {
            return more == null ? this : new Result(bytes, note == null ? more : note + "; " + more);
        }
    }

    public static FileConversion encoding(EncodeOptions options) {
        return new FileConversion(
                options, DecodeOptions.defaults(), null, JpegOptions.defaults(), Strip.NOTHING, false, false);
    }

    public static FileConversion decoding(PictureFormat format, DecodeOptions options) {
        return new FileConversion(
                EncodeOptions.defaults(), options, format, JpegOptions.defaults(), Strip.NOTHING, false, false);
    }

    public FileConversion withJpeg(JpegOptions jpeg) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb, alwaysConvert);
    }

    public FileConversion withStrip(Strip strip) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb, alwaysConvert);
    }

    public FileConversion withSrgb(boolean srgb) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb, alwaysConvert);
    }

    public FileConversion withAlwaysConvert(boolean alwaysConvert) {
        return new FileConversion(encodeOptions, decodeOptions, format, jpeg, strip, srgb, alwaysConvert);
    }

    public boolean isEncoding() {
        return format == null;
    }

    /** Whether it was asked for something that a copy of the source would not have. */
    boolean changesMoreThanSize() {
        return strip != Strip.NOTHING || srgb || !encodeOptions.metadata().equals(Metadata.none());
    }

    /** Converts one file's bytes. */
    public byte[] apply(ElicCodec codec, byte[] source) throws IOException {
        Result result = convert(codec, source);
        if (!isEncoding()) {
            log(result.note());
        }
        return result.bytes();
    }

    /** For the calls that have no other way to pass a note on. */
    public static void log(@Nullable String note) {
        if (note != null) {
            LoggerFactory.getLogger(ElicFiles.class).info("Decoding: {}", note);
        }
    }

    /** Like {@link #apply}, with the note. */
    public Result convert(ElicCodec codec, byte[] source) throws IOException {
        return inOneTurn(
                codec,
                () -> isEncoding()
                        ? encode(codec, Picture.read(source, codec.maxPixels()))
                        : written(decode(codec, new ByteArrayInputStream(source))));
    }

    public Result encode(ElicCodec codec, Picture picture) throws IOException {
        return new Result(ElicFiles.encode(codec, adjusted(picture), encodeOptions), changes(picture));
    }

    private static @Nullable String changes(Picture picture) {
        if (picture.sourceCmyk()) {
            return "the CMYK samples were converted to 8-bit sRGB";
        }
        return picture.sourceBits() > 8 ? "the " + picture.sourceBits() + "-bit samples were rounded to 8 bits" : null;
    }

    /** Writes a picture file that an archive kept as if it had been decoded, whole. That is how it is stripped. */
    Result rewrite(ElicCodec codec, byte[] source) throws IOException {
        return inOneTurn(codec, () -> {
            Picture picture = Picture.read(source, codec.maxPixels());
            return written(adjusted(picture)).and(changes(picture));
        });
    }

    private Result written(Picture picture) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        String note = write(picture, out);
        return new Result(out.toByteArray(), note);
    }

    /** The first half of decoding. */
    public Picture decode(ElicCodec codec, InputStream source) throws IOException {
        return adjusted(ElicFiles.decode(codec, source, decodeOptions));
    }

    /** And the second. Returns a note of what the format cannot hold, or null. */
    public @Nullable String write(Picture picture, OutputStream out) throws IOException {
        List<String> leftOut = format == PictureFormat.JPEG
                ? picture.writeJpeg(jpeg, out)
                : picture.write(Objects.requireNonNull(format), out);
        return leftOut.isEmpty()
                ? null
                : "the " + format + " file lacks " + String.join(", ", leftOut) + "; the source keeps that";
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
        Picture kept = strip.from(picture);
        return srgb ? kept.inSrgb() : kept;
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
}
