package io.github.elic4j.internal.formats;

import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.WritableRaster;
import java.util.Arrays;

/** Takes samples from one gamma to another, by raising them to a power. */
record ToneCurve(double exponent) {
    ToneCurve inverse() {
        return new ToneCurve(1 / exponent);
    }

    /** The result for each sample of one depth, at another. */
    int[] table(int fromBits, int toBits) {
        int[] table = new int[1 << fromBits];
        double largest = table.length - 1;
        Arrays.setAll(table, i -> (int) Math.round(StrictMath.pow(i / largest, exponent) * ((1 << toBits) - 1)));
        return table;
    }

    /** Changes the colours at their full depth, and not the alpha. The result shares the image's raster. */
    BufferedImage applyTo(BufferedImage image) {
        WritableRaster raster = image.getRaster();
        if (image.getColorModel() instanceof IndexColorModel palette) {
            return new BufferedImage(applyTo(palette), raster, false, null);
        }
        int bits = image.getColorModel().getComponentSize(0);
        if (bits > Short.SIZE || image.getColorModel() instanceof DirectColorModel) {
            applyToEach(image.getColorModel(), raster);
            return image;
        }
        int[] table = table(bits, bits);
        int[] row = new int[raster.getWidth()];
        for (int y = 0; y < raster.getHeight(); y++) {
            for (int band = 0; band < image.getColorModel().getNumColorComponents(); band++) {
                raster.getSamples(0, y, row.length, 1, band, row);
                Arrays.setAll(row, x -> table[row[x]]);
                raster.setSamples(0, y, row.length, 1, band, row);
            }
        }
        return image;
    }

    /** For floats, and for bands that are too deep or too unlike each other for one table. */
    private void applyToEach(ColorModel model, WritableRaster raster) {
        float[] values = new float[model.getNumComponents()];
        Object pixel = null;
        for (int y = 0; y < raster.getHeight(); y++) {
            for (int x = 0; x < raster.getWidth(); x++) {
                pixel = raster.getDataElements(x, y, pixel);
                model.getNormalizedComponents(pixel, values, 0);
                for (int band = 0; band < model.getNumColorComponents(); band++) {
                    values[band] = values[band] > 0 ? (float) StrictMath.pow(values[band], exponent) : values[band];
                }
                raster.setDataElements(x, y, model.getDataElements(values, 0, pixel));
            }
        }
    }

    private IndexColorModel applyTo(IndexColorModel palette) {
        int[] table = table(8, 8);
        int[] colours = new int[palette.getMapSize()];
        Arrays.setAll(
                colours,
                i -> palette.getAlpha(i) << 24
                        | table[palette.getRed(i)] << 16
                        | table[palette.getGreen(i)] << 8
                        | table[palette.getBlue(i)]);
        return new IndexColorModel(
                palette.getPixelSize(), colours.length, colours, 0, palette.hasAlpha(), -1, palette.getTransferType());
    }
}
