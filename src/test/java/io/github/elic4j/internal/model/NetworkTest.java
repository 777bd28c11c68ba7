package io.github.elic4j.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
    private static final Network COMPACT = BuiltIn.COMPACT.network();

    @Test
    void theBundledHashIsTheFilesHash() throws IOException {
        assertThat(Network.load(Path.of("models/compact.safetensors")).hash()).isEqualTo(BuiltIn.COMPACT.hash());
    }

    @Test
    void readsBothArchitectures() throws IOException {
        Network official = Fixtures.official();
        assertThat(official.values("g_a.0.weight")).startsWith(0.3235286f, 0.46264324f, -0.38282678f);
        assertThat(official.hasQualitySetting()).isFalse();
        assertThat(official.architecture().hyperChannels()).isEqualTo(192);
        assertThat(COMPACT.hasQualitySetting()).isTrue();
        assertThat(COMPACT.settings()).isEqualTo(new Settings(0.5f, 0.0016, 0.25));
        assertThat(COMPACT.architecture().groups())
                .extracting(Architecture.Group::size)
                .containsExactly(16, 16, 32, 64, 192);
    }

    @Test
    void keyLayoutsGiveOneHash() throws IOException {
        assertSameHash(name -> "module." + name);
        assertSameHash(name ->
                name.replace("matrices.", "_matrix").replace("biases.", "_bias").replace("factors.", "_factor"));
        assertSameHash(name -> name.replaceAll("(matrices|biases|factors)", "_$1"));
        assertSameHash(name -> name.replace("hyper.h_", "h_").replace("hyper.entropy", "z.entropy"));
    }

    private static void assertSameHash(UnaryOperator<String> rename) throws IOException {
        Map<String, Tensor> renamed = new HashMap<>();
        COMPACT.tensors().forEach((name, tensor) -> renamed.put(rename.apply(name), tensor));
        renamed.put(rename.apply(Names.spatialContext(0) + ".mask"), Tensor.of(new float[1], 1));
        Safetensors file = new Safetensors(renamed, COMPACT.toSafetensors().metadata(), Map.of("x._offset", "I32"));
        assertThat(Network.of(file).hash()).isEqualTo(BuiltIn.COMPACT.hash());
    }

    @Test
    void theHashCoversOnlyWhatADecoderUses() throws IOException {
        assertThat(hashAfterChanging("g_a.0.weight", 0)).isEqualTo(BuiltIn.COMPACT.hash());
        assertThat(hashAfterChanging(Names.QUANTILES, 0)).isEqualTo(BuiltIn.COMPACT.hash());
        assertThat(hashAfterChanging(Names.spatialContext(1) + ".weight", 0)).isEqualTo(BuiltIn.COMPACT.hash());
        assertThat(hashAfterChanging(Names.QUANTILES, 1)).isNotEqualTo(BuiltIn.COMPACT.hash());
        assertThat(hashAfterChanging(Names.spatialContext(1) + ".weight", 1)).isNotEqualTo(BuiltIn.COMPACT.hash());
        assertThat(hashAfterChanging("g_s.12.bias", 0)).isNotEqualTo(BuiltIn.COMPACT.hash());
    }

    private static int hashAfterChanging(String name, int index) throws IOException {
        float[] values = COMPACT.values(name);
        values[index] += 1;
        return edited(t -> t.put(name, Tensor.of(values, t.get(name).shape()))).hash();
    }

    @Test
    void aWrittenModelReadsBack() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        COMPACT.toSafetensors().write(out);
        Network back = Network.of(Safetensors.parse(ByteBuffer.wrap(out.toByteArray())));
        assertThat(back.hash()).isEqualTo(BuiltIn.COMPACT.hash());
        assertThat(back.settings()).isEqualTo(COMPACT.settings());
        assertThat(back.values("g_a.2.weight")).isEqualTo(COMPACT.values("g_a.2.weight"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g_a.0.weight",
                "g_a.3.conv1.weight",
                "g_a.12.conv_b.3.weight",
                "g_s.12.weight",
                "g_s.5.bias",
                "latent_codec.y.latent_codec.y4.context_prediction.weight",
                "latent_codec.hyper.entropy_bottleneck.factors.3"
            })
    void namesAMissingOrMisshapenTensor(String name) {
        assertRefused(t -> t.remove(name), name + " is missing");
        assertRefused(t -> t.put(name, Tensor.of(new float[7], 7)), name + " has shape [7]");
    }

    @ParameterizedTest
    @ValueSource(floats = {Float.NaN, Float.NEGATIVE_INFINITY})
    void refusesAWeightThatIsNotFinite(float value) {
        assertRefused(
                tensors -> tensors.compute("g_a.0.weight", (name, sound) -> {
                    float[] values = sound.floats();
                    values[7] = value;
                    return Tensor.of(values, sound.shape());
                }),
                "g_a.0.weight holds a value that is not a finite number");
    }

    @Test
    void anEncoderThatOverflowsWritesNoFile() throws IOException {
        Map<String, Tensor> tensors = new HashMap<>(BuiltIn.COMPACT.network().tensors());
        tensors.compute("g_a.0.bias", (name, sound) -> {
            float[] values = sound.floats();
            Arrays.fill(values, Float.MAX_VALUE);
            return Tensor.of(values, sound.shape());
        });
        ElicCodec codec = ElicCodec.builder()
                .model(Fixtures.model(
                        Network.of(tensors, BuiltIn.COMPACT.network().settings())))
                .build();
        assertThatThrownBy(() -> codec.encode(Samples.photo(40, 40))).hasMessageContaining("not finite");
    }

    @Test
    void aModelLoadsFromAStream() throws IOException {
        Path file = Path.of("testdata/released/0.1.0/model.safetensors");
        try (InputStream in = Files.newInputStream(file)) {
            assertThat(ElicModel.load(in).hash()).isEqualTo(ElicModel.load(file).hash());
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    @Test
    void everyLayerKnowsItsRole() {
        Architecture layers = BuiltIn.COMPACT.network().architecture();
        assertThat(layers.convs())
                .filteredOn(conv -> conv.role().touchesPicture())
                .extracting(Conv::name)
                .containsExactly("g_a.0", "g_s.12");
        assertThat(layers.convs())
                .filteredOn(conv -> conv.spatialInputs() > 0)
                .extracting(Conv::spatialInputs)
                .containsExactly(32, 32, 64, 128, 384);
        assertThat(layers.entropyModel().convs()).allMatch(conv -> conv.role().part() == Role.Part.ENTROPY_MODEL);
        assertThat(layers.synthesisReach()).isEqualTo(8);
    }

    @Test
    void refusesOtherNetworks() {
        assertRefused(t -> t.put("extra.weight", Tensor.of(new float[1], 1)), "extra.weight is not part");
        String last = Names.HYPER_SYNTHESIS + "4.weight";
        assertRefused(t -> t.put(last, Fixtures.generated(last, 192, 640, 3, 3)), "Elic2022Chandelier");
    }

    @Test
    void namesACheckpointOfAnotherArchitecture() {
        Tensor any = Tensor.of(new float[1], 1);
        Safetensors hyperprior = new Safetensors(
                Map.of("g_a.0.weight", any, "g_a.1.gamma", any, "entropy_bottleneck.quantiles", any), Map.of());
        assertThatThrownBy(() -> Network.of(hyperprior)).hasMessageContaining("another CompressAI architecture");
    }

    @Test
    void refusesAPickleWithTheLineThatConvertsIt() {
        byte[] zip = {'P', 'K', 3, 4, 0, 0, 8, 8, 0, 0};
        assertThatThrownBy(() -> Safetensors.parse(ByteBuffer.wrap(zip))).hasMessageContaining("save_file");
    }

    private static void assertRefused(Consumer<Map<String, Tensor>> edit, String message) {
        assertThatThrownBy(() -> edited(edit)).isInstanceOf(ElicException.class).hasMessageContaining(message);
    }

    private static Network edited(Consumer<Map<String, Tensor>> edit) throws ElicException {
        Map<String, Tensor> tensors = new HashMap<>(COMPACT.tensors());
        edit.accept(tensors);
        return Network.of(tensors, COMPACT.settings());
    }
}
