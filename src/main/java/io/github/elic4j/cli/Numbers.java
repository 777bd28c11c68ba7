package io.github.elic4j.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converters that make a number out of range a usage error. */
final class Numbers {
    private Numbers() {}

    /** A whole number from 1 up, for an {@code int}. */
    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return (int) whole(text, Integer.MAX_VALUE);
        }
    }

    /** A whole number from 1 up, for a {@code long}. */
    static final class LargeCount implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return whole(text, Long.MAX_VALUE);
        }
    }

    static final class Quality implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            double quality = decimal(text);
            if (quality >= 0 && quality <= 100) {
                return quality;
            }
            throw new TypeConversionException("'" + text + "' is not a number from 0 to 100");
        }
    }

    /** A finite number above 0. */
    static final class Positive implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            double value = decimal(text);
            if (value > 0 && Double.isFinite(value)) {
                return value;
            }
            throw new TypeConversionException("'" + text + "' is not a number above 0");
        }
    }

    private static long whole(String text, long max) {
        long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
        if (value < 1 || value > max) {
            throw new TypeConversionException("'" + text + "' is not a whole number from 1 to " + max);
        }
        return value;
    }

    private static double decimal(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
