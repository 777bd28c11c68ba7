package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Safetensors;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which model and quantiser encode, and what each choice writes. */
class ModelChoiceTest {
    private final BufferedImage photo = Samples.photo(192, 160);

    @Test
    void theDefaultIsPerceptualButForAPsnrTarget() throws IOException {
        ImageInfo usual = Elic.info(Elic.encode(photo));
        assertThat(usual.modelHash()).hasValue(ElicModel.perceptual().hash());
        assertThat(usual.quantiser()).hasValue(Quantiser.TRELLIS);

        EncodeOptions psnr = EncodeOptions.targetPsnr(33);
        assertThat(Elic.info(ElicCodec.defaults().toBuilder().threads(1).build().encode(photo, psnr))
                        .modelHash())
                .hasValue(ElicModel.bundled().hash());
        assertThat(Elic.info(codec(ElicModel.perceptual()).encode(photo, psnr)).modelHash())
                .hasValue(ElicModel.perceptual().hash());
    }

    @ParameterizedTest
    @CsvSource({"bundled, ROUNDING, 1", "bundled, TRELLIS, 2", "perceptual, ROUNDING, 2", "perceptual, TRELLIS, 2"})
    void everyCodecDecodesBothAndAFileHasTheLowestVersionThatHoldsIt(String model, Quantiser quantiser, int version)
            throws IOException {
        byte[] file = codec(CodingModel.named(model))
                .encode(photo, EncodeOptions.defaults().withQuantiser(quantiser));
        assertThat(Elic.info(file).version()).isEqualTo(version);
        assertThat(Elic.info(file).quantiser()).hasValue(quantiser);
        assertThat(Metrics.psnr(
                        photo, codec(Fixtures.model(TinyModel.create(true))).decode(file)))
                .isGreaterThan(30);
    }

    @Test
    void theTrellisGivesFewerBytesForTheSameError() throws IOException {
        ElicCodec compact = codec(ElicModel.bundled());
        byte[] rounded = compact.encode(photo, EncodeOptions.defaults().withQuantiser(Quantiser.ROUNDING));
        byte[] searched = compact.encode(photo);
        assertThat(searched.length).isLessThan((int) (0.96 * rounded.length));
        assertThat(Metrics.psnr(photo, compact.decode(searched)))
                .isGreaterThan(Metrics.psnr(photo, compact.decode(rounded)) - 0.05);
    }

    @Test
    void anOverlayFileIsLaidOverTheModelThatItNames() throws IOException {
        ElicModel loaded = ElicModel.load(Path.of("models/perceptual.safetensors"));
        assertThat(loaded.hash()).isEqualTo(ElicModel.perceptual().hash());
        assertThat(CodingModel.of(loaded).network().settings().loss()).isEqualTo("perceptual");
        Network network = CodingModel.of(loaded).network();
        assertThat(network.tensors().get("g_s.1.weight"))
                .isSameAs(BuiltIn.COMPACT.network().tensors().get("g_s.1.weight"));
        assertThat(network.toSafetensors().tensors()).containsKey("g_s.1.bias").doesNotContainKey("g_s.1.weight");

        Safetensors foreign =
                new Safetensors(network.toSafetensors().tensors(), Map.of("elic", "{\"base\":\"01234567\"}"));
        assertThatThrownBy(() -> Network.of(foreign)).hasMessageContaining("an overlay on model 01234567");
    }

    private static ElicCodec codec(ElicModel model) {
        return ElicCodec.builder().model(model).build();
    }
}
