package io.github.elic4j.internal.metadata;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an ICC version 2 display profile from a tone curve and, for RGB, the x and y of white, red, green and blue. */
public final class MatrixProfile {
    private static final int HEADER_BYTES = 128;
    private static final double[] D50 = {0.9642, 1, 0.8249};
    /** By columns, like every matrix here. */
    private static final double[][] BRADFORD = {
        {0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}
    };

    private MatrixProfile() {}

    /** Whether white lies inside the triangle of the primaries. */
    public static boolean isColourSpace(double[] xy) {
        for (double value : xy) {
            if (value < 0 || value > 1) {
                return false;
            }
        }
        double[] weights = weights(xy);
        return weights[0] > 0 && weights[1] > 0 && weights[2] > 0 && weights[0] + weights[1] + weights[2] < 100;
    }

    public static byte[] curve(double gamma) {
        return tag("curv", 8)
                .putInt(1)
                .putShort((short) Math.round(gamma * 256))
                .array();
    }

    public static byte[] srgbCurve() {
        ByteBuffer tag = tag("curv", 4 + 2 * 256).putInt(256);
        for (int i = 0; i < 256; i++) {
            double sample = i / 255.0;
            double linear = sample <= 0.04045 ? sample / 12.92 : StrictMath.pow((sample + 0.055) / 1.055, 2.4);
            tag.putShort((short) Math.round(linear * 0xffff));
        }
        return tag.array();
    }

    /** For a camera's JPEG that names this colour space and carries no profile. */
    public static byte[] adobeRgb() {
        double[] xy = {0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06};
        return of("Compatible with Adobe RGB (1998)", curve(563 / 256.0), xy, new byte[0]);
    }

    /** The {@code note}, a multiple of four bytes, goes into a private tag at the very end. */
    public static byte[] of(String description, byte[] curve, double @Nullable [] xy, byte[] note) {
        Map<String, byte[]> tags = new LinkedHashMap<>();
        tags.put(
                "desc",
                tag("desc", 84 + description.length() / 4 * 4)
                        .putInt(description.length() + 1)
                        .put(Bytes.of(description))
                        .array());
        tags.put("cprt", tag("text", 16).put(Bytes.of("No copyright")).array());
        tags.put("wtpt", xyz(D50));
        if (xy == null) {
            tags.put("kTRC", curve);
        } else {
            for (int i = 0; i < 3; i++) {
                tags.put("rgb".charAt(i) + "XYZ", xyz(primaryUnderD50(xy, i)));
                tags.put("rgb".charAt(i) + "TRC", curve);
            }
        }
        tags.put("elic", tag("data", 4 + note.length).putInt(1).put(note).array());

        int at = HEADER_BYTES + 4 + 12 * tags.size();
        int size = at + tags.values().stream().mapToInt(tag -> tag.length).sum();
        ByteBuffer profile = ByteBuffer.allocate(size)
                .putInt(0, size)
                .putInt(8, 0x02100000)
                .put(12, Bytes.of(xy == null ? "mntrGRAYXYZ " : "mntrRGB XYZ "))
                .put(36, Bytes.of("acsp"))
                .put(68, xyz(D50), 8, 12)
                .position(HEADER_BYTES)
                .putInt(tags.size());
        for (Map.Entry<String, byte[]> tag : tags.entrySet()) {
            byte[] data = tag.getValue();
            profile.put(Bytes.of(tag.getKey())).putInt(at).putInt(data.length).put(at, data);
            at += data.length;
        }
        return profile.array();
    }

    private static ByteBuffer tag(String type, int dataBytes) {
        return ByteBuffer.allocate(8 + dataBytes).put(Bytes.of(type)).putInt(0);
    }

    private static byte[] xyz(double[] colour) {
        ByteBuffer tag = tag("XYZ ", 12);
        for (double value : colour) {
            tag.putInt((int) Math.round(value * 65536));
        }
        return tag.array();
    }

    private static double[] primaryUnderD50(double[] xy, int primary) {
        double[] cones = times(BRADFORD, colour(xy, 1 + primary, weights(xy)[primary]));
        double[] from = times(BRADFORD, colour(xy, 0, 1 / xy[1]));
        double[] to = times(BRADFORD, D50);
        for (int i = 0; i < 3; i++) {
            cones[i] *= to[i] / from[i];
        }
        return solve(BRADFORD, cones);
    }

    /** How much of each primary makes white. */
    private static double[] weights(double[] xy) {
        double[][] primaries = {colour(xy, 1, 1), colour(xy, 2, 1), colour(xy, 3, 1)};
        return solve(primaries, colour(xy, 0, 1 / xy[1]));
    }

    private static double[] colour(double[] xy, int index, double scale) {
        double x = xy[2 * index];
        double y = xy[2 * index + 1];
        return new double[] {x * scale, y * scale, (1 - x - y) * scale};
    }

    private static double[] times(double[][] matrix, double[] vector) {
        double[] product = new double[3];
        for (int i = 0; i < 3; i++) {
            product[i] = matrix[0][i] * vector[0] + matrix[1][i] * vector[1] + matrix[2][i] * vector[2];
        }
        return product;
    }

    /** Cramer's rule. */
    private static double[] solve(double[][] matrix, double[] product) {
        double[] vector = new double[3];
        for (int i = 0; i < 3; i++) {
            double[][] replaced = matrix.clone();
            replaced[i] = product;
            vector[i] = determinant(replaced) / determinant(matrix);
        }
        return vector;
    }

    private static double determinant(double[][] m) {
        return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1])
                - m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0])
                + m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]);
    }
}
