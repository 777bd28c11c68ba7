package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.internal.formats.JdkPlugins;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Density;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.pixels.Background;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.Profiles;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
import java.awt.Color;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.plugins.jpeg.JPEGImageWriteParam;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Writes a JPEG with the JDK's encoder, and puts the metadata in. */
public final class JpegWriter {
    /** Below this, halving the colour's resolution costs less than it saves. */
    private static final int FULL_COLOUR_FROM = 90;

    /** The opaque copy, and the file as it grows. */
    private static final long BYTES_PER_PIXEL = 6;

    private static final int MAX_SIDE = 65500;
    /** The start marker and the JFIF segment, which must come before the metadata. */
    private static final int JFIF_BYTES = 20;

    private static final int JFIF_UNIT_AT = 13;

    private JpegWriter() {}

    /** Returns the names of the parts that JPEG cannot hold. */
    public static List<String> write(PixelReader pixels, Metadata metadata, JpegOptions options, OutputStream out)
            throws IOException {
        if (Math.max(pixels.width(), pixels.height()) > MAX_SIDE) {
            throw new ElicException(Reason.UNSUPPORTED, "a JPEG's sides are at most 65500 pixels; decode to PNG");
        }
        byte[] profile = metadata.iccProfile().orElse(null);
        Color colour = pixels.hasAlpha() ? options.background() : null;
        boolean greyProfile = profile != null && Profiles.isGrey(profile);
        boolean grey = pixels.isGrey() && (profile == null || greyProfile) && (colour == null || isGrey(colour));
        byte[] background = colour == null ? null : inProfile(colour, profile);
        long area = (long) pixels.width() * pixels.height();
        // The stream may be slow, so it is written after the memory is given back.
        Parts parts = new Parts(metadata);
        Coded coded = Claim.during(() -> {
            Claim.await(
                    new Need("writing a JPEG", 2 * (grey ? 1 : 3) * area, BYTES_PER_PIXEL * area),
                    pixels.width(),
                    pixels.height());
            return new Coded(
                    compressed(opaque(pixels, grey, background), options.quality()), JpegAttachments.take(parts, area));
        });
        byte[] jpeg = coded.picture();
        JpegAttachments attachments = coded.attachments();
        putDensity(parts, jpeg);
        byte[] segments = JpegSegments.of(
                metadata.withXmp(metadata.xmp().map(attachments::named).orElse(null)),
                parts,
                attachments.hasPictures());
        byte[] index = attachments.indexSegment(
                parts.take(Parts.PICTURE_INDEX), JFIF_BYTES + segments.length, jpeg.length - JFIF_BYTES);
        write(jpeg, Bytes.join(segments, index), out);
        attachments.writeTo(out);
        return parts.names();
    }

    private record Coded(byte[] picture, JpegAttachments attachments) {}

    static void write(byte[] jpeg, byte[] segments, OutputStream out) throws IOException {
        out.write(jpeg, 0, JFIF_BYTES);
        out.write(segments);
        out.write(jpeg, JFIF_BYTES, jpeg.length - JFIF_BYTES);
    }

    /** JFIF has whole numbers only, and those of inches are the finer. */
    private static void putDensity(Parts parts, byte[] jpeg) {
        Density density = parts.takeDensity(
                given -> given.unit() == Density.Unit.CM && given.across() % 1 == 0
                        ? given
                        : given.in(Density.Unit.INCH),
                0xffff);
        if (density != null) {
            ByteBuffer.wrap(jpeg)
                    .position(JFIF_UNIT_AT)
                    .put((byte) density.unit().ordinal())
                    .putShort((short) Math.round(density.across()))
                    .putShort((short) Math.round(density.down()));
        }
    }

    public static boolean isGrey(Color colour) {
        return colour.getRed() == colour.getGreen() && colour.getGreen() == colour.getBlue();
    }

    /** The three samples that show as this colour. */
    private static byte[] inProfile(Color colour, byte @Nullable [] profile) throws ElicException {
        float[] samples = colour.getRGBColorComponents(null);
        if (profile != null) {
            samples = Profiles.parse(profile).fromRGB(samples);
        }
        byte[] rgb = new byte[3];
        for (int i = 0; i < rgb.length; i++) {
            rgb[i] = Bytes.clamped(255 * samples[i % samples.length]);
        }
        return rgb;
    }

    /** An opaque copy with red first, which the JDK's writer copies by rows and not by single bytes. */
    private static BufferedImage opaque(PixelReader pixels, boolean grey, byte @Nullable [] background)
            throws ElicException {
        int width = pixels.width();
        BufferedImage copy = grey
                ? new BufferedImage(width, pixels.height(), BufferedImage.TYPE_BYTE_GRAY)
                : ImageTypeSpecifier.createInterleaved(
                                ColorSpace.getInstance(ColorSpace.CS_sRGB),
                                new int[] {0, 1, 2},
                                DataBuffer.TYPE_BYTE,
                                false,
                                false)
                        .createBufferedImage(width, pixels.height());
        byte[] row = new byte[3 * width];
        byte[] alpha = new byte[width];
        for (int y = 0; y < pixels.height(); y++) {
            pixels.readRgb(0, y, width, row);
            if (pixels.hasAlpha()) {
                pixels.readAlpha(0, y, width, alpha);
                if (background == null) {
                    requireOpaque(alpha);
                } else {
                    Background.layOver(background, row, alpha);
                }
            }
            for (int x = 0; grey && x < width; x++) {
                row[x] = row[3 * x];
            }
            copy.getRaster().setDataElements(0, y, width, 1, row);
        }
        return copy;
    }

    private static void requireOpaque(byte[] alpha) throws ElicException {
        for (byte shown : alpha) {
            if (shown != (byte) 255) {
                throw new ElicException(
                        Reason.UNSUPPORTED,
                        "the picture has transparency, which JPEG cannot hold; give it a background, or decode to PNG");
            }
        }
    }

    static byte[] compressed(BufferedImage image, int quality) throws IOException {
        ImageWriter writer = JdkPlugins.among(ImageIO.getImageWritersByFormatName("JPEG"), "JPEG");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(bytes)) {
            JPEGImageWriteParam param = (JPEGImageWriteParam) writer.getDefaultWriteParam();
            param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
            param.setCompressionQuality(quality / 100f);
            param.setOptimizeHuffmanTables(true);
            IIOMetadata settings = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), param);
            Element tree = (Element) settings.getAsTree(settings.getNativeMetadataFormatName());
            NodeList components = tree.getElementsByTagName("componentSpec");
            Element luma = (Element) components.item(0);
            String factor = quality >= FULL_COLOUR_FROM || components.getLength() == 1 ? "1" : "2";
            luma.setAttribute("HsamplingFactor", factor);
            luma.setAttribute("VsamplingFactor", factor);
            settings.setFromTree(settings.getNativeMetadataFormatName(), tree);
            writer.setOutput(stream);
            writer.write(null, new IIOImage(image, null, settings), param);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }
}
