package io.github.elic4j.internal.formats;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.formats.decoders.BmpHeader;
import io.github.elic4j.internal.formats.refusals.ForeignFormats;
import io.github.elic4j.internal.formats.refusals.SampleRange;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.OptionalDependency;
import java.awt.image.BufferedImage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/**
 * The formats that are read, known by their first bytes.
 *
 * <p>Each has a class that walks the file first: it finds the metadata, and the truncation and the extra frames that the
 * decoders pass over in silence. The decoder is fixed for each format, so that the plug-ins which an application
 * happens to have change nothing.
 */
public enum SourceFormat {
    PNG(12),
    JPEG(8),
    GIF(8),
    BMP(8),
    TIFF(20),
    WEBP(12);

    public static final int SIGNATURE_BYTES = 18;

    /** Those of libjpeg's warnings that mean lost pixels, and not just an untidy file. */
    private static final List<String> JPEG_DAMAGE =
            List.of("remature end", "bad Huffman code", "bad arithmetic code", "instead of RST");

    /** A file is cleaned in copies before a decoder gets it. */
    private static final int FILE_COPIES = 3;

    /** The format's deepest usual raster, and a turned or converted copy. */
    private final long bytesPerPixel;

    SourceFormat(int bytesPerPixel) {
        this.bytesPerPixel = bytesPerPixel;
    }

    /** A call of a decoder that has its input and has passed the pixel limit. */
    interface Read<T> {
        T from(ImageReader reader, ImageReadParam param) throws IOException;
    }

    public static SourceFormat of(byte[] start) throws ElicException {
        if (Bytes.has(start, 0, PngFile.SIGNATURE)) {
            return PNG;
        } else if (Bytes.has(start, 0, "\377\330\377")) {
            return JPEG;
        } else if (Bytes.has(start, 0, "GIF87a") || Bytes.has(start, 0, "GIF89a")) {
            return GIF;
        } else if (Bytes.has(start, 0, "BM") && Bytes.has(start, 15, "\0\0\0")) {
            return BMP;
        } else if (Ifd.isTiff(start)) {
            return TIFF;
        } else if (Bytes.has(start, 0, "RIFF") && Bytes.has(start, 8, "WEBP")) {
            return WEBP;
        }
        String problem = "not a PNG, JPEG, TIFF, WebP, BMP or GIF picture";
        if (start.length == 0) {
            problem = "the file is empty";
        } else if (Elic.isElic(start)) {
            problem = "this is an .elic file already";
        } else {
            problem = ForeignFormats.name(start).map(name -> name + ", ").orElse("") + problem;
        }
        throw new ElicException(Reason.UNSUPPORTED, problem);
    }

    /** The picture as stored: not yet upright, and with whatever profile the file names. */
    public StoredPicture read(byte[] file, long maxPixels) throws IOException {
        return Claim.during(() -> {
            Claim.awaitInput((long) FILE_COPIES * file.length);
            StoredPicture stored = walk(file, maxPixels);
            SampleRange.check(stored.samples(), stored.metadata().iccProfile().isPresent());
            return stored;
        });
    }

    /** Also for a file that lies inside another. */
    StoredPicture walk(byte[] file, long maxPixels) throws ElicException {
        try {
            return switch (this) {
                case PNG -> PngFile.read(file, maxPixels);
                case JPEG -> JpegFile.read(file, maxPixels);
                case GIF -> GifFile.read(file, maxPixels);
                case BMP -> BmpFile.read(file, maxPixels);
                case TIFF -> TiffFile.read(file, maxPixels);
                case WEBP -> WebpFile.read(file, maxPixels);
            };
        } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
            throw truncated();
        } catch (IIOException e) {
            throw damaged(Failures.describe(e));
        }
    }

    BufferedImage decode(byte[] file, int index, long maxPixels) throws ElicException {
        return decode(file, index, maxPixels, (reader, param) -> reader.read(index, param));
    }

    <T> T decode(byte[] file, int index, long maxPixels, Read<T> read) throws ElicException {
        ImageReader reader = newReader();
        try {
            List<String> warnings = new ArrayList<>();
            reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
            reader.setInput(new ArrayImageInput(file), false, true);
            long width = reader.getWidth(index);
            long height = reader.getHeight(index);
            checkSize(width, height, maxPixels);
            awaitMemory(width, height, rasterBits(reader, index));
            T image = read.from(reader, reader.getDefaultReadParam());
            for (String warning : warnings) {
                if (JPEG_DAMAGE.stream().anyMatch(warning::contains)) {
                    throw damaged(warning);
                }
            }
            return image;
        } catch (ElicException | CancellationException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw explained(e);
        } finally {
            reader.dispose();
        }
    }

    /**
     * A file's width times its height, from its header alone, for planning memory and threads.
     *
     * @return 0 if the header is damaged; reading the file says how
     * @throws ElicException if the file is no picture
     */
    public static long pixels(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(BmpHeader.SIZE_END);
            SourceFormat format = of(start);
            return format == BMP ? BmpHeader.pixels(start) : format.headerPixels(file);
        }
    }

    private long headerPixels(Path file) throws ElicException {
        ImageReader reader = newReader();
        try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
            reader.setInput(in, false, true);
            long pixels = 0;
            // A TIFF may start with its thumbnail.
            for (int i = this == TIFF ? Math.min(2, reader.getNumImages(true)) : 1; i-- > 0; ) {
                pixels = Math.max(pixels, (long) reader.getWidth(i) * reader.getHeight(i));
            }
            return pixels;
        } catch (IOException | RuntimeException e) {
            return 0;
        } finally {
            reader.dispose();
        }
    }

    private ElicException explained(Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof OutOfMemoryError error) {
            throw error; // The JDK's PNG reader wraps it.
        }
        if (cause instanceof EOFException) {
            return truncated();
        }
        if (this == TIFF
                && cause instanceof IIOException
                && Failures.describe(cause).matches("Un(supported|known) .*")) {
            return new ElicException(
                    Reason.UNSUPPORTED, "the TIFF file is of a kind that is not read: " + cause.getMessage(), failure);
        }
        String detail = cause instanceof IOException && cause.getMessage() != null ? ": " + cause.getMessage() : "";
        return new ElicException(
                Reason.DAMAGED, "the " + this + " file is damaged, or of a kind that is not read" + detail, failure);
    }

    private ImageReader newReader() throws ElicException {
        if (this == TIFF) {
            return twelveMonkeys("tiff", "TIFF");
        } else if (this == WEBP) {
            return twelveMonkeys("webp", "WebP");
        }
        return JdkPlugins.among(ImageIO.getImageReadersByFormatName(name()), name());
    }

    private static ImageReader twelveMonkeys(String plugin, String prefix) throws ElicException {
        Class<?> provider = OptionalDependency.require(
                "com.twelvemonkeys.imageio.plugins." + plugin + "." + prefix + "ImageReaderSpi",
                "reading " + prefix,
                "com.twelvemonkeys.imageio:imageio-" + plugin);
        try {
            return ((ImageReaderSpi) provider.getConstructor().newInstance()).createReaderInstance();
        } catch (ReflectiveOperationException | IOException e) {
            throw new ElicException(Reason.MISSING_DEPENDENCY, "the " + prefix + " reader does not start", e);
        }
    }

    /** Applies the pixel limit, and waits for the memory of a canvas of this size. */
    void admit(long width, long height, long maxPixels) throws ElicException {
        checkSize(width, height, maxPixels);
        awaitMemory(width, height, Integer.SIZE);
    }

    private static int rasterBits(ImageReader reader, int index) throws IOException {
        // The JDK has no type for CMYK.
        ImageTypeSpecifier type = reader.getRawImageType(index);
        return type == null ? Integer.SIZE : type.getColorModel().getPixelSize();
    }

    void checkSize(long width, long height, long maxPixels) throws ElicException {
        if (width <= 0 || height <= 0) {
            throw damaged("its size is " + width + "x" + height);
        }
        if (width * height > maxPixels) {
            throw new ElicException(
                    Reason.TOO_LARGE,
                    "the picture is " + width + "x" + height + ", past the limit of " + maxPixels + " pixels");
        }
    }

    private void awaitMemory(long width, long height, int bits) throws ElicException {
        long area = width * height;
        Claim.await(
                new Need(
                        "reading a " + width + "x" + height + " picture",
                        area * bits / Byte.SIZE,
                        bytesPerPixel * area),
                (int) width,
                (int) height);
    }

    ElicException truncated() {
        return new ElicException(Reason.TRUNCATED, "the " + this + " file is truncated");
    }

    ElicException damaged(String detail) {
        return new ElicException(Reason.DAMAGED, "the " + this + " file is damaged: " + detail);
    }

    ElicException severalPictures(int count, String kind) {
        return new ElicException(
                Reason.UNSUPPORTED,
                "the " + this + " file has " + count + " " + kind + ", and an .elic file holds one picture");
    }

    @Override
    public String toString() {
        return this == WEBP ? "WebP" : name();
    }
}
