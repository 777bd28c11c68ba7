package io.github.elic4j.imageio;

import java.util.Locale;
import java.util.Objects;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.spi.ImageWriterSpi;
import javax.imageio.stream.ImageOutputStream;
import org.jspecify.annotations.Nullable;

/** Provides the writer. ImageIO creates it; applications need not. */
public final class ElicImageWriterSpi extends ImageWriterSpi {
    public ElicImageWriterSpi() {
        vendorName = ElicImageIO.VENDOR;
        version = ElicImageIO.VERSION;
        names = new String[] {ElicImageIO.FORMAT, "ELIC"};
        suffixes = new String[] {ElicImageIO.FORMAT};
        MIMETypes = new String[] {ElicImageIO.MIME_TYPE};
        pluginClassName = ElicImageWriter.class.getName();
        outputTypes = new Class<?>[] {ImageOutputStream.class};
        readerSpiNames = new String[] {ElicImageReaderSpi.class.getName()};
        supportsStandardImageMetadataFormat = true;
    }

    @Override
    public boolean canEncodeImage(ImageTypeSpecifier type) {
        Objects.requireNonNull(type);
        return true;
    }

    @Override
    public ImageWriter createWriterInstance(@Nullable Object extension) {
        return new ElicImageWriter(this);
    }

    @Override
    public String getDescription(Locale locale) {
        return "ELIC learned image codec writer";
    }
}
