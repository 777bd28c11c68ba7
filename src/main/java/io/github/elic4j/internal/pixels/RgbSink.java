package io.github.elic4j.internal.pixels;

/** Takes each decoded pixel once, in pieces of rows and from several threads at once. */
public interface RgbSink {
    /** The array is the sink's to change until it returns. */
    void write(int x, int y, int count, byte[] rgb);

    /** A sink in front of this one that makes each pixel grey: the rounded mean of its channels. */
    default RgbSink inGrey() {
        return (x, y, count, rgb) -> {
            for (int i = 0; i < 3 * count; i += 3) {
                byte grey = (byte) (((rgb[i] & 0xff) + (rgb[i + 1] & 0xff) + (rgb[i + 2] & 0xff) + 1) / 3);
                rgb[i] = grey;
                rgb[i + 1] = grey;
                rgb[i + 2] = grey;
            }
            write(x, y, count, rgb);
        };
    }
}
