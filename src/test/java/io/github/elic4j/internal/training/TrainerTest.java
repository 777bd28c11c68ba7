package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Names;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.train.Bits;
import io.github.elic4j.train.Blueprint;
import io.github.elic4j.train.Loss;
import io.github.elic4j.train.Preset;
import io.github.elic4j.train.Trainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

class TrainerTest {
    private static final Path PHOTOS = Path.of("testdata/photos");
    private static final EncodeOptions NETWORK_ONLY = EncodeOptions.defaults().withNetworkOnly(true);

    @TempDir
    Path directory;

    private Path pictures;
    private Path out;
    private final List<String> warnings = Collections.synchronizedList(new ArrayList<>());
    private final Map<Integer, Trainer.Score> validations = new TreeMap<>();
    private IntConsumer afterStep = step -> {};

    @BeforeEach
    void makeASmallFolder() throws IOException {
        pictures = Files.createDirectory(directory.resolve("pictures"));
        out = directory.resolve("out.safetensors");
        ImageIO.write(coffee(0), "png", pictures.resolve("a.png").toFile());
        ImageIO.write(coffee(200), "png", pictures.resolve("b.png").toFile());
    }

    private static BufferedImage coffee(int left) throws IOException {
        return ImageIO.read(PHOTOS.resolve("coffee.png").toFile()).getSubimage(left, 100, 160, 128);
    }

    private Trainer small() {
        return new Trainer().threads(1).crop(64).batch(2).listener(new Trainer.Listener() {
            @Override
            public void stepped(Trainer.Progress progress) {
                afterStep.accept(progress.step());
            }

            @Override
            public void validated(int step, Trainer.Score score) {
                validations.put(step, score);
            }

            @Override
            public void warned(String message) {
                warnings.add(message);
            }
        });
    }

    private static ElicModel tiny() {
        return Fixtures.model(Fixtures.fresh(Preset.TINY));
    }

    private static ElicCodec codec(ElicModel model) {
        return ElicCodec.builder().model(model).threads(1).build();
    }

    @Test
    void aNewModelLearnsAndTheRealCoderUsesIt() throws IOException {
        assertThat(small().crop(128).steps(100).train(PHOTOS, out).finished()).isTrue();
        assertThat(validations).containsOnlyKeys(0, 100);
        assertThat(validations.get(100).loss())
                .isLessThan(0.95 * validations.get(0).loss());
        ElicCodec codec = codec(ElicModel.load(out));
        BufferedImage picture = coffee(300);
        byte[] low = codec.encode(picture, NETWORK_ONLY.withQuality(10));
        byte[] high = codec.encode(picture, NETWORK_ONLY.withQuality(90));
        assertThat(low.length).isLessThan(high.length);
        assertThat(Metrics.psnr(picture, codec.decode(low))).isBetween(22.0, Metrics.psnr(picture, codec.decode(high)));
        RunFiles files = new RunFiles(out);
        List<String> log = Files.readAllLines(files.log());
        assertThat(log).hasSize(12);
        assertThat(log.get(0)).startsWith("step,closed_loop,learning_rate,loss,bpp,psnr,validation_loss");
        assertThat(log.get(2)).startsWith("10,0,").endsWith(",,,");
        assertThat(log.get(11)).startsWith("100,1,").doesNotContain(",,");
        assertThat(ImageIO.read(files.chart().toFile())).isNotNull();
    }

    @Test
    void twoStepsAResumeAndTwoMoreEqualFourStraight() throws IOException {
        Path straight = directory.resolve("straight.safetensors");
        // The loop closes after the third step, so the resumed run must cross that too.
        small().steps(4).openShare(0.75).train(pictures, straight);
        Trainer first = small().steps(4).openShare(0.75);
        afterStep = step -> {
            if (step == 2) {
                first.stop();
            }
        };
        Trainer.Result stopped = first.train(pictures, out);
        assertThat(stopped).isEqualTo(new Trainer.Result(2, false, new RunFiles(out).checkpoint()));
        assertThat(Files.mismatch(out, straight)).isNotNegative();
        assertThat(new Trainer().threads(1).resume(true).train(pictures, out).steps())
                .isEqualTo(4);
        assertThat(out).hasSameBinaryContentAs(straight);
    }

    @Test
    void anInterruptSavesACheckpoint() throws IOException {
        Thread caller = Thread.currentThread();
        afterStep = step -> {
            if (step == 1) {
                caller.interrupt();
            }
        };
        Trainer.Result result = small().steps(10_000).train(pictures, out);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(result.finished()).isFalse();
        assertThat(Checkpoint.read(result.checkpoint()).step()).isEqualTo(result.steps());
    }

    @Test
    void anEarlierRunIsNeverLostOrMisread() throws IOException {
        assertThatThrownBy(() -> small().resume(true).train(pictures, out)).hasMessageContaining("no checkpoint");
        Path checkpoint = small().steps(1).train(pictures, out).checkpoint();
        assertThatThrownBy(() -> small().train(pictures, out)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> small().batch(3).resume(true).train(pictures, out))
                .hasMessageContaining("batch is 2, not 3");
        assertThat(small().steps(2).resume(true).train(pictures, out).steps()).isEqualTo(2);

        Safetensors stored = Safetensors.read(checkpoint);
        Map<String, String> newer = new HashMap<>(stored.metadata());
        assertThat(newer.put("elic-checkpoint", "3")).isEqualTo("2");
        try (OutputStream stream = Files.newOutputStream(checkpoint)) {
            new Safetensors(stored.tensors(), newer).write(stream);
        }
        assertThatThrownBy(() -> small().resume(true).train(pictures, out)).hasMessageContaining("version 3");
        Files.write(checkpoint, Files.readAllBytes(out));
        assertThatThrownBy(() -> small().resume(true).train(pictures, out))
                .hasMessageContaining("not a sound checkpoint");
    }

    @Test
    void nonFiniteStepsAreSkippedAndARunOfThemLeavesTheLastGoodCheckpoint() throws IOException {
        Path checkpoint = small().steps(2).train(pictures, out).checkpoint();
        Checkpoint good = Checkpoint.read(checkpoint);
        good.withRecipe(good.recipe().with(Map.of(Recipe.LEARNING_RATE, "1e30")))
                .write(checkpoint);
        byte[] before = Files.readAllBytes(checkpoint);
        assertThatThrownBy(() -> small().steps(100).saveEvery(1).resume(true).train(pictures, out))
                .hasMessageContaining("the last good state, at step 2");
        assertThat(warnings).filteredOn(text -> text.contains("not finite")).hasSize(Run.MAX_NON_FINITE_IN_A_ROW - 1);
        assertThat(checkpoint).hasBinaryContent(before);
    }

    @Test
    void aCheckpointOfTheFirstReleaseResumes() throws IOException {
        Files.copy(Path.of("testdata/released/0.1.0/model.safetensors.checkpoint"), new RunFiles(out).checkpoint());
        Trainer.Result result = new Trainer().resume(true).steps(5).threads(1).train(pictures, out);
        assertThat(result.steps()).isEqualTo(5);
        assertThat(Checkpoint.read(result.checkpoint()).optimiser().updates()).isEqualTo(5);
        assertThat(Network.load(out).settings().lambdaMin()).isEqualTo(0.01);
    }

    @Test
    void aCheckpointOfTheSecondReleaseResumesWithSoap() throws IOException {
        Files.copy(Path.of("testdata/released/0.2.0/model.safetensors.checkpoint"), new RunFiles(out).checkpoint());
        Trainer.Result result = new Trainer().resume(true).steps(4).threads(1).train(PHOTOS, out);
        assertThat(Checkpoint.read(result.checkpoint()).optimiser().updates()).isEqualTo(4);
    }

    @Test
    void encoderOnlyKeepsTheDecoderBitForBit() throws IOException {
        Network bundled = BuiltIn.COMPACT.network();
        small().from(ElicModel.bundled()).encoderOnly(true).batch(1).steps(1).train(pictures, out);
        Network tuned = Network.load(out);
        bundled.tensors().keySet().stream()
                .filter(name -> !name.startsWith(Names.ANALYSIS) && !name.startsWith(Names.HYPER_ANALYSIS))
                .forEach(name -> assertThat(tuned.values(name)).as(name).isEqualTo(bundled.values(name)));
        for (String name : List.of("g_a.0.weight", Names.HYPER_ANALYSIS + "4.weight")) {
            assertThat(Arrays.equals(tuned.values(name), bundled.values(name))).isFalse();
        }
        BufferedImage picture = coffee(300);
        byte[] file = codec(Fixtures.model(tuned)).encode(picture, NETWORK_ONLY);
        assertThat(Metrics.psnr(picture, ElicCodec.defaults().decode(file))).isGreaterThan(30);
    }

    @Test
    void aLayoutGivenOnlyAsJsonTrainsAndCodes() throws IOException {
        Path json = Files.writeString(directory.resolve("three.json"), """
   {"widths": [12, 20, 40], "blocks": [0, 1, 1], "attention": 10, "M": 60, "N": 14, "groups": [7, 13, 40],
    "context_kernels": [3, 3, 1], "context_widths": [18, 22], "aggregation_widths": [[30, 20], [44, 30], [90, 80]]}
   """);
        small().architecture(Blueprint.read(json)).steps(60).train(PHOTOS, out);
        assertThat(validations.get(60).loss()).isLessThan(validations.get(0).loss());
        assertThat(Network.load(out).architecture().groups())
                .extracting(Architecture.Group::size)
                .containsExactly(7, 13, 40);
        ElicCodec codec = codec(ElicModel.load(out));
        assertThat(Metrics.psnr(coffee(300), codec.decode(codec.encode(coffee(300), NETWORK_ONLY))))
                .isGreaterThan(22);

        Files.writeString(json, Files.readString(json).replace("[7, 13, 40]", "[7, 13, 39]"));
        assertThatThrownBy(() -> Blueprint.read(json)).hasMessageContaining("groups must add up to M");
        Files.writeString(json, Files.readString(json).replace("39]", "40]").replace("attention", "attenshun"));
        assertThatThrownBy(() -> Blueprint.read(json)).hasMessageContaining("attenshun");
    }

    /** The open loop comes first, and the resumed run needs SOAP's axes and the loss's prices from its checkpoint. */
    @Test
    void anOverlayForTheEyeIsSmallAndResumes() throws IOException {
        Path straight = directory.resolve("straight.safetensors");
        Supplier<Trainer> overlay = () -> small().from(ElicModel.bundled())
                .overlay(true)
                .loss(Loss.PERCEPTUAL)
                .crop(192)
                .batch(1)
                .steps(3)
                .openShare(0.4)
                .validateOn(pictures);
        overlay.get().train(PHOTOS, straight);
        Trainer first = overlay.get();
        afterStep = step -> {
            if (step == 2) {
                first.stop();
            }
        };
        assertThat(first.train(PHOTOS, out).finished()).isFalse();
        new Trainer().threads(1).resume(true).validateOn(pictures).train(PHOTOS, out);
        assertThat(out).hasSameBinaryContentAs(straight);

        assertThat(Files.size(out)).isLessThan(5_000_000);
        Network tuned = Network.load(out);
        assertThat(tuned.settings().loss()).isEqualTo("perceptual");
        assertThat(tuned.architecture().stepHead()).isNotNull();
        assertThat(tuned.isFromBase("g_s.1.weight")).isTrue();
        ElicCodec codec = codec(ElicModel.load(out));
        assertThat(Metrics.psnr(coffee(300), codec.decode(codec.encode(coffee(300), NETWORK_ONLY))))
                .isGreaterThan(28);
        assertThatThrownBy(() -> overlay.get().overwrite(true).crop(128).train(PHOTOS, out))
                .hasMessageContaining("a crop of at least 176");
    }

    @Test
    void oneLambdaOnRoundedBitsGivesASingleRateModel() throws IOException {
        ElicModel start = tiny();
        small().from(start).lambda(0.01).bits(Bits.ROUNDED).steps(3).train(pictures, out);
        Network single = Network.load(out);
        assertThat(single.hasQualitySetting()).isFalse();
        assertThat(single.settings().lambda(0.9)).isEqualTo(0.01);
        assertThat(single.values("g_s.0.weight"))
                .isNotEqualTo(CodingModel.of(start).network().values("g_s.0.weight"));
    }

    @Test
    void namesEachUnusableFileOnceAndGoesOn() throws IOException {
        Files.delete(pictures.resolve("b.png"));
        Files.writeString(pictures.resolve("notes.png"), "no picture");
        Files.write(pictures.resolve("empty.jpg"), new byte[0]);
        Files.write(pictures.resolve("cut.jpg"), Arrays.copyOf(Files.readAllBytes(PHOTOS.resolve("rocket.jpg")), 9000));
        Files.writeString(pictures.resolve(".hidden"), "no picture");
        ImageIO.write(
                coffee(0).getSubimage(0, 0, 100, 63),
                "png",
                pictures.resolve("small.png").toFile());
        assertThat(small().steps(4).train(pictures, out).finished()).isTrue();
        assertThat(warnings).noneMatch(text -> text.contains(".hidden"));
        for (String name : List.of("notes.png", "empty.jpg", "cut.jpg")) {
            assertThat(warnings).filteredOn(text -> text.contains(name)).hasSize(1);
        }
        Files.delete(pictures.resolve("a.png"));
        assertThatThrownBy(() -> small().overwrite(true).train(pictures, out))
                .hasMessageContaining("has no picture of at least 64x64");
        assertThat(warnings).anyMatch(text -> text.contains("small.png: 100x63 has a side under 64"));
    }

    @Test
    void saysWhatToAdd() throws Exception {
        assertThatThrownBy(() -> small().cuda(true).train(pictures, out)).hasMessageContaining("org.nd4j:nd4j-cuda");
        URL[] withoutNd4j = {locate(Trainer.class), locate(Logger.class), locate(Gson.class)};
        try (URLClassLoader loader = new URLClassLoader(withoutNd4j, ClassLoader.getPlatformClassLoader())) {
            Class<?> trainer = loader.loadClass(Trainer.class.getName());
            Method train = trainer.getMethod("train", Path.class, Path.class);
            assertThatThrownBy(() -> train.invoke(trainer.getConstructor().newInstance(), pictures, out))
                    .cause()
                    .hasMessageContaining("org.nd4j:nd4j-native");
        }
    }

    private static URL locate(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
