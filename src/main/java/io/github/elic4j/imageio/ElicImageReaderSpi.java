package io.github.elic4j.imageio;

import io.github.elic4j.Elic;
import io.github.elic4j.internal.container.Header;
import java.io.IOException;
import java.util.Locale;
import javax.imageio.ImageReader;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.stream.ImageInputStream;
import org.jspecify.annotations.Nullable;

/** Provides the reader. ImageIO creates it; applications need not. */
public final class ElicImageReaderSpi extends ImageReaderSpi {
    public ElicImageReaderSpi() {
        vendorName = ElicImageIO.VENDOR;
        version = ElicImageIO.VERSION;
        names = new String[] {ElicImageIO.FORMAT, "ELIC"};
        suffixes = new String[] {ElicImageIO.FORMAT};
        MIMETypes = new String[] {ElicImageIO.MIME_TYPE};
        pluginClassName = ElicImageReader.class.getName();
        inputTypes = new Class<?>[] {ImageInputStream.class};
        writerSpiNames = new String[] {ElicImageWriterSpi.class.getName()};
        supportsStandardImageMetadataFormat = true;
    }

    @Override
    public boolean canDecodeInput(Object source) throws IOException {
        if (!(source instanceof ImageInputStream in)) {
            return false;
        }
        int bitOffset = in.getBitOffset();
        long position = in.getStreamPosition();
        try {
            // ImageIO asks this of every picture, even after our class loader is closed. So it must load no class of
            // ours.
            int signature = 0;
            for (int i = 0; i < Elic.MAGIC_BYTES; i++) {
                signature = signature << Byte.SIZE | in.read();
            }
            return signature == Header.MAGIC;
        } finally {
            in.seek(position);
            in.setBitOffset(bitOffset);
        }
    }

    @Override
    public ImageReader createReaderInstance(@Nullable Object extension) {
        return new ElicImageReader(this);
    }

    @Override
    public String getDescription(Locale locale) {
        return "ELIC learned image codec reader";
    }
}
