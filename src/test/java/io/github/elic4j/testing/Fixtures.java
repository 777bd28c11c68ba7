package io.github.elic4j.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.elic4j.model.Network;
import io.github.elic4j.model.Safetensors;
import io.github.elic4j.model.Settings;
import io.github.elic4j.model.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Files and generated weights that many tests use. */
public final class Fixtures {
    private Fixtures() {}

    /** A folder of outside test images. The test is skipped where it is absent. */
    public static Path outsideImages(String folder) {
        Path path = Path.of("../shared/images", folder);
        assumeTrue(Files.isDirectory(path), "the outside test images are not at " + path);
        return path;
    }

    public static Map<String, Tensor> vectors(String name) throws IOException {
        return Safetensors.read(Path.of("testdata/vectors", name + ".safetensors"))
                .tensors();
    }

    /** A full-size Elic2022Official with the weights behind official-forward. */
    public static Network official() throws IOException {
        Map<String, Tensor> tensors = new TreeMap<>();
        for (String line : Files.readAllLines(Path.of("testdata/vectors/official-tensors.tsv"))) {
            String[] fields = line.split("\t");
            if (fields[1].equals("parameter")) {
                int[] shape = Arrays.stream(fields[3].split("x"))
                        .mapToInt(Integer::parseInt)
                        .toArray();
                tensors.put(fields[0], generated(fields[0], shape));
            }
        }
        return Network.of(tensors, new Settings(0, 0, 0));
    }

    /** Seeded by the name; testdata/README.md gives the recipe. */
    public static Tensor generated(String name, int... shape) {
        float[] values = new float[Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
        double amplitude = name.contains("entropy_bottleneck") ? 0.5 : 0.1;
        if (shape.length == 4) {
            amplitude = (name.equals("g_a.0.weight") ? 12 : 1.5) / Math.sqrt(values.length / shape[0]);
        }
        SplittableRandom random = new SplittableRandom(name.hashCode());
        for (int i = 0; i < values.length; i++) {
            double offset = name.endsWith("entropy_parameters.4.bias") && i < values.length / 2 ? 2 : 0;
            values[i] = (float) ((2 * random.nextDouble() - 1) * amplitude + offset);
        }
        return Tensor.of(values, shape);
    }

    /** The norm of the difference over the norm of what was expected. */
    public static double relativeError(float[] actual, float[] expected) {
        if (actual.length != expected.length) {
            throw new AssertionError(actual.length + " values in place of " + expected.length);
        }
        double difference = 0;
        double norm = 0;
        for (int i = 0; i < expected.length; i++) {
            difference += Math.pow((double) actual[i] - expected[i], 2);
            norm += Math.pow(expected[i], 2);
        }
        return Math.sqrt(difference / norm);
    }
}
