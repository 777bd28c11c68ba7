package io.github.elic4j.internal.formats.decoders;

/** The tags that lay out a TIFF page's pixels, and some of their values. */
public final class TiffTags {
    public static final int WIDTH = 256;
    public static final int HEIGHT = 257;
    public static final int BITS = 258;
    public static final int COMPRESSION = 259;
    public static final int PHOTOMETRIC = 262;
    public static final int STRIP_OFFSETS = 273;
    public static final int SAMPLES = 277;
    public static final int ROWS_PER_STRIP = 278;
    public static final int STRIP_BYTES = 279;
    public static final int PLANAR = 284;
    public static final int COLOUR_MAP = 320;
    public static final int TILE_WIDTH = 322;
    public static final int TILE_HEIGHT = 323;
    public static final int TILE_OFFSETS = 324;
    public static final int TILE_BYTES = 325;
    public static final int INK_SET = 332;
    public static final int EXTRA_SAMPLES = 338;
    public static final int SAMPLE_FORMAT = 339;
    public static final int JPEG_TABLES = 347;

    public static final int WHITE_IS_ZERO = 0;
    public static final int GREY = 1;
    public static final int RGB = 2;
    public static final int PALETTE = 3;
    public static final int INKS = 5;
    public static final int YCBCR = 6;
    public static final int CIE_LAB = 8;
    public static final int ICC_LAB = 9;
    public static final int ITU_LAB = 10;

    public static final int OLD_JPEG = 6;
    public static final int JPEG = 7;
    public static final int WEBP = 50001;

    private TiffTags() {}
}
