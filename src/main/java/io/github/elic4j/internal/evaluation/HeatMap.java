package io.github.elic4j.internal.evaluation;

import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.rate.BitMap;
import java.awt.Color;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Draws where the bits go, in colour over the picture in grey, with a legend below. */
public final class HeatMap {
    /** From few bits to many; lightness rises all the way, so it reads in grey too. */
    private static final int[] RAMP = {0x0a0a32, 0x5a1482, 0xc83264, 0xfa8c1e, 0xfff5a0};

    private static final int MIN_WIDTH = 320;
    private static final int TICKS = 4;

    private HeatMap() {}

    public static BufferedImage draw(BufferedImage picture, BitMap map) {
        int width = Math.max(MIN_WIDTH, picture.getWidth());
        int unit = Math.max(13, width / 60);
        BufferedImage out = new BufferedImage(width, picture.getHeight() + 5 * unit, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D graphics = out.createGraphics();
        graphics.setColor(Color.WHITE);
        graphics.fillRect(0, 0, out.getWidth(), out.getHeight());

        double[][] density = density(map);
        double most = 1e-3;
        for (double[] row : density) {
            for (double value : row) {
                most = Math.max(most, value);
            }
        }
        BigDecimal top = new BigDecimal(most, new MathContext(2, RoundingMode.UP));
        overlay(PixelReader.of(picture), density, top.doubleValue(), out);
        graphics.translate(0, picture.getHeight());
        legend(graphics, width, unit, top);
        graphics.dispose();
        return out;
    }

    /** Bits per pixel of each block. A block at the edge pays for its padding too, so it counts as whole. */
    private static double[][] density(BitMap map) {
        double[][] density = new double[map.rows()][map.columns()];
        for (int row = 0; row < map.rows(); row++) {
            for (int column = 0; column < map.columns(); column++) {
                density[row][column] = map.bits(column, row) / (BitMap.BLOCK_SIDE * BitMap.BLOCK_SIDE);
            }
        }
        return density;
    }

    private static void overlay(PixelReader picture, double[][] density, double top, BufferedImage out) {
        byte[] rgb = new byte[3 * picture.width()];
        for (int y = 0; y < picture.height(); y++) {
            picture.readRgb(0, y, picture.width(), rgb);
            int heat = 0;
            for (int x = 0; x < picture.width(); x++) {
                if (x % BitMap.BLOCK_SIDE == 0) {
                    heat = colour(density[y / BitMap.BLOCK_SIDE][x / BitMap.BLOCK_SIDE] / top);
                }
                int grey = ((rgb[3 * x] & 255) + 2 * (rgb[3 * x + 1] & 255) + (rgb[3 * x + 2] & 255)) / 4;
                for (int c = 0; c < 3; c++) {
                    rgb[3 * x + c] = (byte) (((heat >> 16 - 8 * c & 255) * 3 + grey) / 4);
                }
            }
            out.getRaster().setDataElements(0, y, picture.width(), 1, rgb);
        }
    }

    private static void legend(Graphics2D graphics, int width, int unit, BigDecimal top) {
        int left = 2 * unit;
        int length = width - 2 * left;
        for (int x = 0; x <= length; x++) {
            graphics.setColor(new Color(colour((double) x / length)));
            graphics.fillRect(left + x, unit * 2 / 3, 1, unit);
        }
        graphics.setColor(Color.BLACK);
        graphics.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, unit));
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        for (int tick = 0; tick <= TICKS; tick++) {
            BigDecimal value = top.multiply(BigDecimal.valueOf((double) tick / TICKS));
            centred(graphics, value.stripTrailingZeros().toPlainString(), left + length * tick / TICKS, 3 * unit);
        }
        centred(graphics, "bits per pixel in each 16x16 block", width / 2, unit * 13 / 3);
    }

    private static void centred(Graphics2D graphics, String text, int x, int baseline) {
        FontMetrics font = graphics.getFontMetrics();
        graphics.drawString(text, x - font.stringWidth(text) / 2, baseline);
    }

    private static int colour(double fraction) {
        double at = fraction * (RAMP.length - 1);
        int stop = Math.min((int) at, RAMP.length - 2);
        int rgb = 0;
        for (int shift = 0; shift <= 16; shift += 8) {
            int from = RAMP[stop] >> shift & 255;
            int to = RAMP[stop + 1] >> shift & 255;
            rgb |= (int) Math.round(from + (at - stop) * (to - from)) << shift;
        }
        return rgb;
    }
}
