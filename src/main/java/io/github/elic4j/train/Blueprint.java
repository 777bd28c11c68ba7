package io.github.elic4j.train;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.training.start.BlueprintJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The sizes of a new network, which {@code --architecture} reads as JSON. docs/training.md has the keys; each {@link Preset} is such a file.
 *
 * @param widths channels at 1/2, 1/4 and 1/8 of the picture's resolution
 * @param blocks residual bottlenecks at those resolutions
 * @param attention inner width of the attention on y, or 0 for a network with no attention at all
 * @param latentChannels M
 * @param hyperChannels N
 * @param groups channels in each, in the order of coding; together they are M
 * @param contextKernels of a channel context's three convolutions
 * @param contextWidths between those
 * @param aggregationWidths the two hidden widths for each group
 * @param inputOffset subtracted from RGB in [0, 1]
 * @param lambdaMin the λ of quality 0, as {@code lambdaMax} is that of quality 100
 */
public record Blueprint(
        List<Integer> widths,
        List<Integer> blocks,
        int attention,
        int latentChannels,
        int hyperChannels,
        List<Integer> groups,
        List<Integer> contextKernels,
        List<Integer> contextWidths,
        List<List<Integer>> aggregationWidths,
        double inputOffset,
        double lambdaMin,
        double lambdaMax) {
    private static final int MAX_WIDTH = 1024;

    /** As many as a block has samples. */
    private static final int MAX_LATENT_CHANNELS = 768;

    private static final int MAX_BLOCKS = 16;
    private static final int MAX_GROUPS = 32;

    /** @throws IllegalArgumentException naming the key, if the numbers make no network */
    public Blueprint {
        widths = checked("widths", widths, 3, 2, MAX_WIDTH);
        blocks = checked("blocks", blocks, 3, 0, MAX_BLOCKS);
        checked("attention", List.of(attention), 1, 0, MAX_WIDTH);
        checked("M", List.of(latentChannels), 1, 1, MAX_LATENT_CHANNELS);
        checked("N", List.of(hyperChannels), 1, 1, MAX_WIDTH);
        groups = checked("groups", groups, Math.max(1, Math.min(groups.size(), MAX_GROUPS)), 1, latentChannels);
        if (groups.stream().mapToInt(Integer::intValue).sum() != latentChannels) {
            throw new IllegalArgumentException(
                    "groups must add up to M, which is " + latentChannels + ", and " + groups + " do not");
        }
        contextKernels = checked("context_kernels", contextKernels, 3, 1, 7);
        if (contextKernels.stream().anyMatch(kernel -> kernel % 2 == 0)) {
            throw new IllegalArgumentException("context_kernels must be odd, not " + contextKernels);
        }
        contextWidths = checked("context_widths", contextWidths, 2, 1, MAX_WIDTH);
        if (aggregationWidths.size() != groups.size()) {
            throw new IllegalArgumentException(
                    "aggregation_widths needs a pair for each of the " + groups.size() + " groups");
        }
        aggregationWidths = aggregationWidths.stream()
                .map(pair -> checked("aggregation_widths", pair, 2, 1, 4 * MAX_WIDTH))
                .toList();
        if (!(inputOffset >= 0 && inputOffset <= 1)) {
            throw new IllegalArgumentException("input_offset must be from 0 to 1, not " + inputOffset);
        }
        if (!(lambdaMin > 0 && lambdaMin <= lambdaMax && Double.isFinite(lambdaMax))) {
            throw new IllegalArgumentException("lambda_min must be above 0, and lambda_max no less");
        }
    }

    private static List<Integer> checked(String key, List<Integer> numbers, int count, int least, int most) {
        if (numbers.size() != count || numbers.stream().anyMatch(number -> number < least || number > most)) {
            throw new IllegalArgumentException(key + " must be " + (count == 1 ? "a number" : count + " numbers")
                    + " from " + least + " to " + most + ", not " + numbers);
        }
        return List.copyOf(numbers);
    }

    /** @throws ElicException if the file is not such JSON */
    public static Blueprint read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return BlueprintJson.read(in);
        } catch (IllegalArgumentException e) {
            throw new ElicException(Reason.BAD_MODEL, file + " is not an architecture: " + e.getMessage(), e);
        }
    }
}
