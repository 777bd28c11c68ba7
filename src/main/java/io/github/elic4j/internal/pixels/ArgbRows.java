package io.github.elic4j.internal.pixels;

import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * Unpacks part of a row to ARGB that is not premultiplied; one subclass for each way to store pixels.
 *
 * <p>All read through the raster, never its array: the raster knows a sub-image's offsets, and taking the array would
 * stop Java 2D from accelerating the caller's picture.
 */
abstract class ArgbRows {
    private static final int OPAQUE = 0xff000000;

    abstract int[] read(int x, int y, int count);

    static ArgbRows of(Raster raster, ColorModel model) {
        if (model instanceof IndexColorModel palette) {
            return new Palette(raster, palette);
        }
        if (keepsSamples(model)) {
            return Packed.suits(model)
                    ? new Packed(raster, (DirectColorModel) model)
                    : new Bands(new BandSamples(raster, model), model.getNumColorComponents(), model.hasAlpha());
        }
        if (hasBands(model) && model.getColorSpace() instanceof ICC_ColorSpace space && isDeviceSpace(space)) {
            return new Inks(new BandSamples(raster, model), model, new SrgbTransform(space.getProfile())::apply);
        }
        if (hasBands(model) && model.getColorSpace() instanceof Cmyk) {
            return new Inks(new BandSamples(raster, model), model, Cmyk::toRgbBytes);
        }
        return new AskTheModel(raster, model);
    }

    /** Whether the raster's samples are taken as they are. Linear RGB is not: 8 bits of it would band in the shadows. */
    static boolean keepsSamples(ColorModel model) {
        ColorSpace space = model.getColorSpace();
        return hasBands(model)
                && space instanceof ICC_ColorSpace
                && (space.isCS_sRGB()
                        || space.getType() == ColorSpace.TYPE_GRAY
                        || (space.getType() == ColorSpace.TYPE_RGB
                                && space != ColorSpace.getInstance(ColorSpace.CS_LINEAR_RGB)));
    }

    private static boolean hasBands(ColorModel model) {
        return model instanceof ComponentColorModel || model instanceof DirectColorModel;
    }

    private static boolean isDeviceSpace(ColorSpace space) {
        return space.getType() == ColorSpace.TYPE_CMYK || space.getType() == ColorSpace.TYPE_CMY;
    }

    private static int rgb(byte[] samples, int at) {
        return (samples[at] & 255) << 16 | (samples[at + 1] & 255) << 8 | (samples[at + 2] & 255);
    }

    /** Eight bits a channel in one int. */
    private static final class Packed extends ArgbRows {
        private final Raster raster;
        private final boolean blueFirst;
        private final int opaque;
        private final boolean premultiplied;

        Packed(Raster raster, DirectColorModel model) {
            this.raster = raster;
            blueFirst = model.getRedMask() == 0xff;
            opaque = model.hasAlpha() ? 0 : OPAQUE;
            premultiplied = model.isAlphaPremultiplied();
        }

        static boolean suits(ColorModel model) {
            return model instanceof DirectColorModel direct
                    && direct.getTransferType() == DataBuffer.TYPE_INT
                    && direct.getGreenMask() == 0xff00
                    && (direct.getRedMask() == 0xff || direct.getBlueMask() == 0xff)
                    && (direct.getRedMask() | direct.getBlueMask()) == 0xff00ff
                    && (direct.getAlphaMask() == 0 || direct.getAlphaMask() == OPAQUE);
        }

        @Override
        int[] read(int x, int y, int count) {
            int[] argb = (int[]) raster.getDataElements(x, y, count, 1, null);
            for (int i = 0; i < count; i++) {
                int pixel = argb[i] | opaque;
                if (blueFirst) {
                    pixel = Integer.rotateRight(Integer.reverseBytes(pixel), 8);
                }
                int alpha = pixel >>> 24;
                if (premultiplied && alpha != 255) {
                    pixel = alpha << 24
                            | BandSamples.unmultiply(pixel >> 16 & 255, alpha) << 16
                            | BandSamples.unmultiply(pixel >> 8 & 255, alpha) << 8
                            | BandSamples.unmultiply(pixel & 255, alpha);
                }
                argb[i] = pixel;
            }
            return argb;
        }
    }

    /** Grey or RGB, and perhaps alpha, in a band each. */
    private static final class Bands extends ArgbRows {
        private final BandSamples samples;
        private final int colours;
        private final boolean alpha;

        Bands(BandSamples samples, int colours, boolean alpha) {
            this.samples = samples;
            this.colours = colours;
            this.alpha = alpha;
        }

        @Override
        int[] read(int x, int y, int count) {
            byte[] row = samples.read(x, y, count);
            int bands = samples.bands();
            int[] argb = new int[count];
            for (int i = 0, at = 0; i < count; i++, at += bands) {
                int colour = colours == 1 ? (row[at] & 255) * 0x010101 : rgb(row, at);
                argb[i] = (alpha ? row[at + colours] << 24 : OPAQUE) | colour;
            }
            return argb;
        }
    }

    /** Inks, converted a row at a time. */
    private static final class Inks extends ArgbRows {
        private final BandSamples samples;
        private final UnaryOperator<byte[]> toSrgb;
        private final int inks;
        private final boolean alpha;

        Inks(BandSamples samples, ColorModel model, UnaryOperator<byte[]> toSrgb) {
            this.samples = samples;
            this.toSrgb = toSrgb;
            inks = model.getNumColorComponents();
            alpha = model.hasAlpha();
        }

        @Override
        int[] read(int x, int y, int count) {
            byte[] row = samples.read(x, y, count);
            int bands = samples.bands();
            byte[] colours = row;
            if (bands != inks) {
                colours = new byte[inks * count];
                for (int i = 0; i < count; i++) {
                    System.arraycopy(row, i * bands, colours, i * inks, inks);
                }
            }
            byte[] srgb = toSrgb.apply(colours);
            int[] argb = new int[count];
            for (int i = 0; i < count; i++) {
                argb[i] = (alpha ? row[i * bands + inks] << 24 : OPAQUE) | rgb(srgb, 3 * i);
            }
            return argb;
        }
    }

    private static final class Palette extends ArgbRows {
        private final Raster raster;
        private final int[] colours;

        Palette(Raster raster, IndexColorModel model) {
            this.raster = raster;
            colours = new int[model.getTransferType() == DataBuffer.TYPE_BYTE ? 1 << 8 : 1 << 16];
            // The model answers for an index past its map too.
            Arrays.setAll(colours, i -> i < 1 << model.getPixelSize() ? model.getRGB(i) : OPAQUE);
        }

        @Override
        int[] read(int x, int y, int count) {
            int[] argb = new int[count];
            if (raster.getTransferType() == DataBuffer.TYPE_BYTE) {
                byte[] indices = (byte[]) raster.getDataElements(x, y, count, 1, null);
                for (int i = 0; i < count; i++) {
                    argb[i] = colours[indices[i] & 255];
                }
            } else {
                raster.getSamples(x, y, count, 1, 0, argb);
                for (int i = 0; i < count; i++) {
                    argb[i] = colours[argb[i] & 0xffff];
                }
            }
            return argb;
        }
    }

    /** Colour models and colour spaces that only they themselves understand. */
    private static final class AskTheModel extends ArgbRows {
        private final Raster raster;
        private final ColorModel model;

        AskTheModel(Raster raster, ColorModel model) {
            this.raster = raster;
            this.model = model;
        }

        @Override
        int[] read(int x, int y, int count) {
            int[] argb = new int[count];
            Object pixel = null;
            for (int i = 0; i < count; i++) {
                pixel = raster.getDataElements(x + i, y, pixel);
                argb[i] = model.getRGB(pixel);
            }
            return argb;
        }
    }
}
