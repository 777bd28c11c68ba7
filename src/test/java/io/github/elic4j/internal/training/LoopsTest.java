package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.training.graph.DeviceTensors;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Layers;
import io.github.elic4j.internal.training.graph.NdArrays;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Preset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Why training can be parallel, and why a decoder can follow it. */
class LoopsTest {
    private static final Architecture LAYERS = Fixtures.layersOf(Preset.TINY);
    private static final int CHANNELS = LAYERS.latentChannels();
    private static final int ROWS = 4;
    private static final int COLUMNS = 6;
    private static final float[] Y = random(ROWS * COLUMNS * CHANNELS, 1);

    private record Outputs(float[] seen, float[] yHat, float[] scales, float[] means) {}

    /** The contexts on random weights, with the hyper features, and so z, held fixed. */
    private static final class Rig implements AutoCloseable {
        final INDArray y = NdArrays.zeros(1, ROWS, COLUMNS, CHANNELS);
        final DeviceTensors weights;
        final Predicted contexts;
        final Program program;

        Rig(Loop loop) {
            Map<String, Tensor> tensors = new HashMap<>();
            LAYERS.parameterShapes().forEach((name, shape) -> tensors.put(name, Fixtures.generated(name, shape)));
            weights = new DeviceTensors(tensors);
            Graph graph = new Graph();
            int features = 2 * LAYERS.hyperChannels();
            Value hyper = graph.constant(random(ROWS * COLUMNS * features, 2), 1, ROWS, COLUMNS, features);
            Layers layers = new Layers(graph, weights, Set.of(), graph.filled(0, 1, 1));
            Value steps = layers.factors(Names.Y_LOG_STEP, CHANNELS);
            contexts = loop == Loop.OPEN
                    ? OpenLoop.predict(layers, LAYERS, graph.bind(y, false), steps, hyper)
                    : ClosedLoop.predict(layers, LAYERS, graph.bind(y, false), steps, hyper);
            program = graph.compile(
                    List.of(contexts.seen(), contexts.yHat(), contexts.scales(), contexts.means()), Map.of());
        }

        Outputs run(float[] latents) {
            NdArrays.write(latents, y);
            program.run();
            return new Outputs(
                    read(contexts.seen()), read(contexts.yHat()), read(contexts.scales()), read(contexts.means()));
        }

        private float[] read(Value value) {
            return NdArrays.read(program.array(value));
        }

        void changeAggregations() {
            for (Group group : LAYERS.groups()) {
                for (Conv conv : group.aggregation().convs()) {
                    weights.get(conv.weight()).muli(1.1);
                }
            }
        }

        @Override
        public void close() {
            program.close();
            weights.close();
            y.close();
        }
    }

    @Test
    void inTheOpenLoopNoContextInputDependsOnTheAggregation() {
        try (Rig rig = new Rig(Loop.OPEN)) {
            Outputs before = rig.run(Y);
            rig.changeAggregations();
            Outputs after = rig.run(Y);
            assertThat(after.means()).isNotEqualTo(before.means());
            assertThat(after.seen()).isEqualTo(before.seen());
            assertThat(after.yHat()).isEqualTo(before.yHat());
        }
    }

    @Test
    void inTheClosedLoopEveryGroupsContextInputsDo() {
        try (Rig rig = new Rig(Loop.CLOSED)) {
            Outputs before = rig.run(Y);
            rig.changeAggregations();
            Outputs after = rig.run(Y);
            for (Group group : LAYERS.groups()) {
                IntPredicate anchors = i -> isIn(group, i) && isAnchor(i);
                assertThat(pick(after.seen(), anchors)).isNotEqualTo(pick(before.seen(), anchors));
                assertThat(pick(after.yHat(), anchors)).isNotEqualTo(pick(before.yHat(), anchors));
            }
        }
    }

    /** Changes all that a pass codes and all that follows, which covers each latent's own value. */
    @ParameterizedTest
    @EnumSource(Loop.class)
    void aPassDependsOnlyOnThePassesBeforeIt(Loop loop) {
        int passes = 2 * LAYERS.groups().size();
        try (Rig rig = new Rig(loop)) {
            Outputs before = rig.run(Y);
            for (int pass : IntStream.range(0, passes).toArray()) {
                float[] changed = random(Y.length, 3);
                IntStream.range(0, Y.length).filter(i -> passOf(i) < pass).forEach(i -> changed[i] = Y[i]);
                Outputs after = rig.run(changed);
                IntPredicate known = i -> passOf(i) <= pass;
                assertThat(pick(after.means(), known)).isEqualTo(pick(before.means(), known));
                assertThat(pick(after.scales(), known)).isEqualTo(pick(before.scales(), known));
                if (pass + 1 < passes) {
                    IntPredicate next = i -> passOf(i) == pass + 1;
                    assertThat(pick(after.means(), next)).isNotEqualTo(pick(before.means(), next));
                    assertThat(pick(after.scales(), next)).isNotEqualTo(pick(before.scales(), next));
                }
            }
        }
    }

    private static int passOf(int index) {
        int group = 0;
        while (!isIn(LAYERS.groups().get(group), index)) {
            group++;
        }
        return 2 * group + (isAnchor(index) ? 0 : 1);
    }

    private static boolean isIn(Group group, int index) {
        return index % CHANNELS >= group.start() && index % CHANNELS < group.start() + group.size();
    }

    private static boolean isAnchor(int index) {
        int position = index / CHANNELS;
        return (position / COLUMNS + position % COLUMNS) % 2 == 0;
    }

    private static List<Float> pick(float[] values, IntPredicate wanted) {
        List<Float> picked = new ArrayList<>();
        IntStream.range(0, values.length).filter(wanted).forEach(i -> picked.add(values[i]));
        return picked;
    }

    private static float[] random(int length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextDouble(-4, 4);
        }
        return values;
    }
}
