package io.github.elic4j.files;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.formats.StoredPicture;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.MetadataEdits;
import io.github.elic4j.internal.picture.Headers;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.LocalAttributes;
import io.github.elic4j.internal.runtime.Stamp;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Converts between picture files and .elic files. Pixels are stored upright, and all metadata is kept, location included; see
 * {@link Picture#stripped()} and {@link Picture#withoutLocation()}. What a decoded file's format cannot hold is logged at level INFO, and
 * {@link Picture#write} returns its names. A file that is written from another takes
 * that one's date and permissions.
 */
public final class ElicFiles {
    private ElicFiles() {}

    /** Encodes a PNG, JPEG, TIFF, WebP, BMP or GIF file. {@code elic} is replaced in one step, or not at all. */
    public static void encode(ElicCodec codec, Path picture, Path elic, EncodeOptions options) throws IOException {
        AtomicFile.checkTarget(picture, elic, true);
        Stamp stamp = LocalAttributes.ofSource(picture);
        byte[] file = FileConversion.encoding(options)
                .inOneTurn(codec, () -> encode(codec, Picture.read(picture, codec.maxPixels()), options));
        AtomicFile.write(elic, true, stamp, out -> out.write(file));
    }

    /** Encodes the bytes of a picture file. */
    public static byte[] encode(ElicCodec codec, byte[] picture, EncodeOptions options) throws IOException {
        return FileConversion.encoding(options).apply(codec, picture);
    }

    /** Encodes a picture with its metadata. What the options hold of it replaces the picture's own of that kind. */
    public static byte[] encode(ElicCodec codec, Picture picture, EncodeOptions options) throws IOException {
        Metadata both = MetadataEdits.merged(options.metadata(), picture.metadata());
        return codec.encode(picture.samples(), options.withMetadata(both));
    }

    /** Decodes to PNG, JPEG or TIFF, as the name of {@code picture} asks. It is replaced in one step, or not at all. */
    public static void decode(ElicCodec codec, Path elic, Path picture) throws IOException {
        decode(codec, elic, picture, DecodeOptions.defaults());
    }

    /** Like {@link #decode(ElicCodec, Path, Path)}, for a region or a smaller size. */
    public static void decode(ElicCodec codec, Path elic, Path picture, DecodeOptions options) throws IOException {
        PictureFormat format = PictureFormat.of(picture);
        AtomicFile.checkTarget(elic, picture, true);
        Stamp stamp = LocalAttributes.ofSource(elic);
        try (InputStream in = Files.newInputStream(elic)) {
            FileConversion conversion = FileConversion.decoding(format, options);
            conversion.inOneTurn(codec, () -> {
                Picture decoded = decode(codec, in, options);
                AtomicFile.write(picture, true, stamp, out -> FileConversion.log(conversion.write(decoded, out)));
                return picture;
            });
        }
    }

    /** Decodes to the bytes of a PNG, JPEG or TIFF file. */
    public static byte[] decode(ElicCodec codec, byte[] elic, PictureFormat format, DecodeOptions options)
            throws IOException {
        return FileConversion.decoding(format, options).apply(codec, elic);
    }

    /** Decodes to the bytes of a JPEG file, with a quality and a background. */
    public static byte[] decode(ElicCodec codec, byte[] elic, JpegOptions jpeg, DecodeOptions options)
            throws IOException {
        return Conversion.decoding(jpeg, options).apply(codec, elic);
    }

    /** Decodes to unconverted samples and their metadata. Reads the stream to its end and leaves it open. */
    public static Picture decode(ElicCodec codec, InputStream elic, DecodeOptions options) throws IOException {
        byte[] start = elic.readNBytes(Elic.MAGIC_BYTES);
        return Claim.during(() -> decode(
                codec,
                Elic.isElic(start) ? Bytes.join(start, Claim.counting(elic).readAllBytes()) : start,
                options));
    }

    private static Picture decode(ElicCodec codec, byte[] elic, DecodeOptions options) throws IOException {
        BufferedImage samples = codec.decode(elic, options.withStoredProfile(true));
        ContainerReader header = Headers.read(new ByteArrayInputStream(elic));
        Metadata metadata = MetadataEdits.decoded(
                Headers.metadata(header), Headers.info(header), options, samples.getWidth(), samples.getHeight());
        return new Picture(new StoredPicture(samples, metadata), codec);
    }
}
