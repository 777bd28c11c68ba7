package io.github.elic4j.internal.engine;

import static io.github.elic4j.testing.Fixtures.relativeError;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.latent.LatentRun;
import io.github.elic4j.internal.latent.RunQuantiser;
import io.github.elic4j.internal.model.Architecture.Group;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.DeafObserver;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each stage, run from its stored input, against PyTorch in float64. */
class StagesTest {
    @Nested
    class Compact extends Stages {
        Compact() throws IOException {
            super(BuiltIn.COMPACT.network(), "compact-forward");
        }
    }

    @Nested
    class Official extends Stages {
        Official() throws IOException {
            super(Fixtures.official(), "official-forward");
        }
    }

    /** Its vectors have neither z nor μ and σ, so the stages between its steps and ŷ are tested as one. */
    @Nested
    class Perceptual {

        private final Stages stages = new Stages(Fixtures.referenceOverlay(), "perceptual-forward") {};

        Perceptual() throws IOException {}

        @Test
        void transformsAndStepHead() {
            stages.open();
            stages.analysis(16);
            stages.analysis(4096);
            stages.hyperSynthesis();
            stages.synthesis();
            stages.assertMatches(
                    "octaves",
                    stages.session.run(stages.network.architecture().stepHead(), stages.stored("hyper"))::get);
            stages.close();
        }

        @Test
        void stepsAndLatents() throws IOException {
            FeatureMap x = stages.stored("x");
            BufferedImage picture = Samples.drawn(
                    x.width(),
                    x.height(),
                    BufferedImage.TYPE_INT_RGB,
                    (i, j) -> Math.round(255 * x.get(i, j, 0)) << 16
                            | Math.round(255 * x.get(i, j, 1)) << 8
                            | Math.round(255 * x.get(i, j, 2)));
            FeatureMap steps = new FeatureMap(x.width() / 16, x.height() / 16, 320);
            FeatureMap yHat = new FeatureMap(steps.width(), steps.height(), 320);
            new DeafObserver() {
                @Override
                public void serialRun(LatentRun run, RunQuantiser quantiser, int streamBytes) {
                    for (int i = 0; i < run.length(); i++) {
                        int position = i / run.channels;
                        int channel = run.firstChannel + i % run.channels;
                        steps.set(run.x(position), run.y(position), channel, run.steps[i]);
                        yHat.set(
                                run.x(position), run.y(position), channel, run.levels[i] * run.steps[i] + run.means[i]);
                    }
                }
            }.watch(
                    picture,
                    ElicCodec.builder().model(Fixtures.model(stages.network)).build(),
                    EncodeOptions.quality(60).withQuantiser(Quantiser.ROUNDING));
            stages.assertMatches("steps", steps::get);
            stages.assertMatches("y_hat", yHat::get);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Stages {
        private static final double TOLERANCE = 1e-4;

        private final Network network;
        private final Map<String, Tensor> expected;
        private Session session;

        Stages(Network network, String vectors) throws IOException {
            this.network = network;
            this.expected = Fixtures.vectors(vectors);
        }

        @BeforeAll
        void open() {
            session = new Engine(network, null).open(Quality.of(60), new Workers(Workers.daemonExecutor(), 2));
        }

        @AfterAll
        void close() {
            session.close();
        }

        /** A large picture takes other first layers. */
        @ParameterizedTest
        @ValueSource(ints = {16, 4096})
        void analysis(int side) {
            FeatureMap x = stored("x");
            Analysis analysis = new Analysis(session, Rect.ofSize(side, side), x.area(), (left, y, count, rgb) -> {
                for (int i = 0; i < 3 * x.width(); i++) {
                    rgb[i] = (byte) Math.round(255 * x.get(i / 3, y, i % 3));
                }
            });
            assertMatches("y", analysis.rows(0, x.height() / 16)::get);
        }

        @Test
        void hyperAnalysis() {
            FeatureMap y = stored("y");
            FeatureMap padded = Maps.of(
                    (y.width() + 3) & -4,
                    (y.height() + 3) & -4,
                    y.channels(),
                    (i, j, c) -> y.get(Math.min(i, y.width() - 1), Math.min(j, y.height() - 1), c));
            assertMatches("z", session.run(network.architecture().hyperAnalysis(), padded)::get);
        }

        @Test
        void hyperSynthesis() {
            assertMatches("hyper", session.run(network.architecture().hyperSynthesis(), stored("z_hat"))::get);
        }

        @Test
        void contexts() {
            FeatureMap yHat = stored("y_hat");
            FeatureMap scales = new FeatureMap(yHat.width(), yHat.height(), yHat.channels());
            FeatureMap means = new FeatureMap(yHat.width(), yHat.height(), yHat.channels());
            for (Group group : network.architecture().groups()) {
                try (Predictor predictor = new Predictor(session, group, stored("hyper"), yHat)) {
                    for (int pass = 0; pass < 2; pass++) {
                        predictor.predict(pass, new Predictor.Receiver<Object>() {
                            @Override
                            public Object prepare(Predictor.Predictions run) {
                                for (int i = 0; i < run.count() * group.size(); i++) {
                                    int x = run.xs()[run.first() + i / group.size()];
                                    int y = run.ys()[run.first() + i / group.size()];
                                    int at = run.at() + i / group.size() * run.stride() + i % group.size();
                                    scales.set(x, y, group.start() + i % group.size(), run.values()[at]);
                                    means.set(x, y, group.start() + i % group.size(), run.values()[at + group.size()]);
                                }
                                return run;
                            }

                            @Override
                            public void finish(Object prepared) {}
                        });
                    }
                }
            }
            assertMatches("scales", scales::get);
            assertMatches("means", means::get);
        }

        @Test
        void synthesis() {
            FeatureMap yHat = stored("y_hat");
            FeatureMap folded = new Synthesis(
                            session, yHat.width(), yHat.height(), yHat.area().times(16))
                    .pipeline(4, (map, band) -> map.copyFrom(yHat, band, band.x(), band.y()))
                    .pull(Integer.MAX_VALUE);
            float offset = network.settings().inputOffset();
            assertMatches("x_hat", (x, y, c) -> folded.get(x / 2, y / 2, y % 2 * 6 + x % 2 * 3 + c) + offset);
        }

        private FeatureMap stored(String name) {
            return Maps.of(expected.get(name));
        }

        private void assertMatches(String name, Maps.Values actual) {
            int[] shape = expected.get(name).shape();
            double error = relativeError(
                    Maps.planar(shape[3], shape[2], shape[1], actual),
                    expected.get(name).floats());
            assertThat(error).as(name).isLessThan(TOLERANCE);
        }
    }
}
