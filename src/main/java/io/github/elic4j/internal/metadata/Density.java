package io.github.elic4j.internal.metadata;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Pixels for each unit of length, across and down. It stays in its source's unit, so that it comes back without rounding. */
public record Density(double across, double down, Unit unit) {
    private static final Pattern TEXT =
            Pattern.compile("(\\d{1,10}(?:\\.\\d{1,6})?) (\\d{1,10}(?:\\.\\d{1,6})?) (none|inch|cm|m)");

    /** In the order of JFIF's codes. Without a unit, the two numbers give only the shape of a pixel. */
    public enum Unit {
        NONE(1),
        INCH(0.0254),
        CM(0.01),
        M(1);

        private final double metres;

        Unit(double metres) {
            this.metres = metres;
        }
    }

    /** Null if the part is absent or malformed. */
    public static @Nullable Density of(byte @Nullable [] part) {
        Matcher fields = TEXT.matcher(part == null ? "" : Bytes.text(part));
        return fields.matches()
                ? new Density(
                        Double.parseDouble(fields.group(1)),
                        Double.parseDouble(fields.group(2)),
                        Unit.valueOf(fields.group(3).toUpperCase(Locale.ROOT)))
                : null;
    }

    /** Null if the numbers say nothing. */
    public byte @Nullable [] part() {
        boolean sound = Math.min(across, down) >= 1e-6 && Math.max(across, down) < 1L << 32;
        if (!sound || (unit == Unit.NONE && across == down)) {
            return null;
        }
        return Bytes.of(
                decimal(across) + " " + decimal(down) + " " + unit.name().toLowerCase(Locale.ROOT));
    }

    /** With at most six places, and no exponent. */
    static String decimal(double value) {
        return BigDecimal.valueOf(Math.round(value * 1e6), 6)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** One without a unit stays as it is. */
    public Density in(Unit other) {
        double scale = other.metres / unit.metres;
        return unit == Unit.NONE ? this : new Density(across * scale, down * scale, other);
    }

    /** Whether both numbers round to something from 1 to {@code most}. */
    public boolean fits(long most) {
        return Math.round(Math.min(across, down)) >= 1 && Math.round(Math.max(across, down)) <= most;
    }

    Density transposed() {
        return new Density(down, across, unit);
    }
}
