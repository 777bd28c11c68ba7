package io.github.elic4j.internal.evaluation;

import io.github.elic4j.rate.Coder;
import java.util.Arrays;
import java.util.List;

/** The coders whose results make one curve. */
public record Series(String name, List<Coder> coders) {
    public Series {
        coders = List.copyOf(coders);
    }

    /** The JDK's JPEG over its useful range. */
    public static Series jpeg() {
        double[] qualities = {5, 10, 20, 40, 70, 88, 96};
        return new Series(
                "JPEG (JDK)", Arrays.stream(qualities).mapToObj(Coder::jpeg).toList());
    }
}
