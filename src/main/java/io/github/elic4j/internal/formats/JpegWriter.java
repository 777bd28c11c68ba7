package io.github.elic4j.internal.formats;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Profiles;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Writes a JPEG that adds little loss of its own: quality 95, with colour at full resolution. */
public final class JpegWriter {
    private static final float QUALITY = 0.95f;
    private static final int MAX_SIDE = 65500;
    /** The start marker and the JFIF segment, which must come before the metadata. */
    private static final int JFIF_BYTES = 20;

    private JpegWriter() {}

    public static void write(PixelReader pixels, Metadata metadata, OutputStream out) throws IOException {
        if (Math.max(pixels.width(), pixels.height()) > MAX_SIDE) {
            throw new ElicException(Reason.UNSUPPORTED, "a JPEG's sides are at most 65500 pixels; decode to PNG");
        }
        boolean grey =
                pixels.isGrey() && metadata.iccProfile().map(Profiles::isGrey).orElse(true);
        byte[] jpeg = compressed(opaque(pixels, grey));
        out.write(jpeg, 0, JFIF_BYTES);
        JpegMetadata.write(metadata, out);
        out.write(jpeg, JFIF_BYTES, jpeg.length - JFIF_BYTES);
    }

    private static BufferedImage opaque(PixelReader pixels, boolean grey) throws ElicException {
        int width = pixels.width();
        PixelWriter copy = new PixelWriter(width, pixels.height(), grey, false);
        byte[] row = new byte[3 * width];
        for (int y = 0; y < pixels.height(); y++) {
            if (pixels.hasAlpha()) {
                pixels.readAlpha(0, y, width, row);
                for (int x = 0; x < width; x++) {
                    if (row[x] != (byte) 255) {
                        throw new ElicException(
                                Reason.UNSUPPORTED,
                                "the picture has transparency, which JPEG cannot hold; decode to PNG");
                    }
                }
            }
            pixels.readRgb(0, y, width, row);
            copy.writeRgb(0, y, width, row);
        }
        return copy.image();
    }

    private static byte[] compressed(BufferedImage image) throws IOException {
        ImageWriter writer = JdkPlugins.among(ImageIO.getImageWritersByFormatName("JPEG"), "JPEG");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(bytes)) {
            ImageWriteParam param = writer.getDefaultWriteParam();
            param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
            param.setCompressionQuality(QUALITY);
            IIOMetadata settings = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), param);
            Element tree = (Element) settings.getAsTree(settings.getNativeMetadataFormatName());
            NodeList components = tree.getElementsByTagName("componentSpec");
            Element luma = (Element) components.item(0);
            luma.setAttribute("HsamplingFactor", "1");
            luma.setAttribute("VsamplingFactor", "1");
            settings.setFromTree(settings.getNativeMetadataFormatName(), tree);
            writer.setOutput(stream);
            writer.write(null, new IIOImage(image, null, settings), param);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }
}
