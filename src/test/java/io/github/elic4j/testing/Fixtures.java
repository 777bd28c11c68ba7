package io.github.elic4j.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.training.Networks;
import io.github.elic4j.internal.training.Recipe;
import io.github.elic4j.train.Preset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Files and generated weights that many tests use. */
public final class Fixtures {
    private Fixtures() {}

    /** A folder of outside test images. The test is skipped where it is absent. */
    public static Path outsideImages(String folder) {
        Path path = Path.of("../shared/images", folder);
        assumeTrue(Files.isDirectory(path), "the outside test images are not at " + path);
        return path;
    }

    /** The overlay that PyTorch trained, which perceptual-forward and kodak-perceptual.tsv describe. The test is skipped where it is absent. */
    public static Network referenceOverlay() throws IOException {
        Path path = Path.of("../shared/models/perceptual.safetensors");
        assumeTrue(Files.exists(path), "the reference overlay is not at " + path);
        return Network.of(
                Safetensors.read(path).tensors(),
                BuiltIn.COMPACT.network().settings().withBase(BuiltIn.COMPACT));
    }

    public static ElicModel model(Network network) {
        return CodingModel.of(network).toPublic();
    }

    /** Of an RGB picture that goes through the network alone. */
    public static Header header(int width, int height, int tileLatents, double quality) {
        Layout layout = new Layout(width, height, Layout.Colour.RGB, false);
        return new Header(
                Header.NEWEST_VERSION,
                layout,
                Header.Coding.NETWORK,
                Quality.of(quality),
                Quantiser.TRELLIS,
                0,
                tileLatents);
    }

    public static Architecture layersOf(Preset preset) {
        return fresh(preset).architecture();
    }

    /** Untrained. */
    public static Network fresh(Preset preset) {
        try {
            return Networks.fresh(preset.blueprint(), Recipe.forNewModel(preset.name()));
        } catch (ElicException e) {
            throw new AssertionError(e);
        }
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

    /** A small network with the compact model's layers, no width that fills a vector, and this kernel for its 5x5s. */
    public static Network awkward(int kernel) throws IOException {
        Map<Integer, Integer> widths = Map.of(32, 5, 48, 7, 64, 17, 96, 9, 128, 11, 192, 33, 256, 19, 320, 23, 384, 6);
        int[] groups = {1, 2, 3, 4, 13};
        Map<String, Tensor> tensors = new TreeMap<>();
        BuiltIn.COMPACT.network().architecture().parameterShapes().forEach((name, shape) -> {
            int[] small = shape.clone();
            for (int i = 0; i < small.length; i++) {
                small[i] = i >= 2 && small[i] == 5
                        ? kernel
                        : widths.getOrDefault(small[i], small[i] > 384 ? 35 : small[i]);
            }
            Matcher group = Pattern.compile("\\.y(\\d)\\.(.*)").matcher(name);
            if (group.find()) {
                int k = Integer.parseInt(group.group(1));
                switch (group.group(2)) {
                    case "0.weight" -> small[1] = Arrays.stream(groups, 0, k).sum();
                    case "4.weight",
                            "4.bias",
                            "context_prediction.bias",
                            "entropy_parameters.4.weight",
                            "entropy_parameters.4.bias" -> small[0] = 2 * groups[k];
                    case "context_prediction.weight" -> small = new int[] {2 * groups[k], groups[k], kernel, kernel};
                    case "entropy_parameters.0.weight" -> small[1] = (k == 0 ? 2 : 4) * groups[k] + widths.get(256);
                    default -> {}
                }
            }
            tensors.put(name, generated(name, small));
        });
        return Network.of(tensors, new Settings(0.25f, 0, 0));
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

    /** As Kotlin and Scala may. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> void throwUndeclared(Throwable failure) throws T {
        throw (T) failure;
    }
}
