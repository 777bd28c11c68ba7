package io.github.elic4j.internal.evaluation;

import io.github.elic4j.internal.formats.JdkPlugins;
import io.github.elic4j.rate.Coder;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** The JDK's own JPEG, whatever plug-ins are installed, so that the baseline is the same for everyone. */
public record JpegCoder(double quality) implements Coder {
    public JpegCoder {
        if (!(quality >= 0 && quality <= 100)) {
            throw new IllegalArgumentException("quality must be from 0 to 100, not " + quality);
        }
    }

    @Override
    public String name() {
        return ElicCoder.qualityName(quality);
    }

    @Override
    public byte[] encode(BufferedImage picture) throws IOException {
        ImageWriter writer = JdkPlugins.among(ImageIO.getImageWritersByFormatName("jpeg"), "JPEG");
        ImageWriteParam param = writer.getDefaultWriteParam();
        param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        param.setCompressionQuality((float) (quality / 100));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, new IIOImage(picture, null, null), param);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }

    @Override
    public BufferedImage decode(byte[] file) throws IOException {
        ImageReader reader = JdkPlugins.among(ImageIO.getImageReadersByFormatName("jpeg"), "JPEG");
        try (ImageInputStream in = new MemoryCacheImageInputStream(new ByteArrayInputStream(file))) {
            reader.setInput(in, true, true);
            return reader.read(0);
        } finally {
            reader.dispose();
        }
    }
}
