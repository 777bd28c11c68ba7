package io.github.elic4j.imageio;

import java.io.IOException;
import java.io.InputStream;
import javax.imageio.stream.ImageInputStream;

/** ImageIO's stream as an ordinary one. Closing it does nothing. */
final class ImageInputAdapter extends InputStream {
    private final ImageInputStream in;

    ImageInputAdapter(ImageInputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        return in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return in.read(into, offset, length);
    }
}
