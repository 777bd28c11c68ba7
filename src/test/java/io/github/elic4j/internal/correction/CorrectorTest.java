package io.github.elic4j.internal.correction;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.engine.Engine;
import io.github.elic4j.internal.latent.NetworkCoder;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.picture.PictureEncoder;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelSource;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class CorrectorTest {
    private final NetworkCoder network = new NetworkCoder(new Engine(TinyModel.create(true), null));

    @Test
    void theBytesDoNotDependOnHowMuchTheHeapKeeps() throws ElicException {
        List<byte[]> allKept = corrections(tile -> true);
        assertThat(allKept).hasSize(9).allMatch(stream -> stream.length > 0);
        assertThat(corrections(tile -> false)).containsExactlyElementsOf(allKept);
        assertThat(corrections(tile -> tile % 2 == 0)).containsExactlyElementsOf(allKept);
    }

    /** Each tile is checked from its own ŷ and a margin. One too narrow would show the encoder other pixels than the decoder gets. */
    @Test
    void theFloorHoldsForAModelThatReachesFar() throws IOException {
        CodingModel deep = CodingModel.of(TinyModel.deep(14));
        assertThat(deep.network().architecture().synthesisReach()).isEqualTo(15);
        BufferedImage image = Samples.photo(512, 16);
        Layout layout = new Layout(512, 16, Layout.Colour.RGB, false);
        byte[] file = Workers.call(
                Runnable::run,
                1,
                workers -> new PictureEncoder(
                                layout, 8, PixelReader.of(image), List.of(), deep, EncodeOptions.defaults(), workers)
                        .encode(Quality.of(100), null, new ProgressMeter(null)));

        assertThat(Elic.info(file).coding()).isEqualTo(ImageInfo.Coding.CORRECTED);
        BufferedImage decoded =
                ElicCodec.builder().model(deep.toPublic()).build().decode(file);
        assertThat(Samples.worstBlock(image, decoded)).isGreaterThanOrEqualTo(Samples.floor(100));
    }

    private List<byte[]> corrections(IntPredicate offered) throws ElicException {
        Header header = Fixtures.header(380, 370, 8, 50);
        PixelSource picture = PixelReader.of(Samples.photo(380, 370));
        boolean[] suspects = new boolean[24 * 24];
        for (int block = 0; block < suspects.length; block += 5) {
            suspects[block] = true;
        }
        try (Workers workers = new Workers(Runnable::run, 1)) {
            Corrector corrector = new Corrector(header, picture, network, workers, suspects);
            List<byte[]> colour = new ArrayList<>();
            network.encode(header, picture, workers, null, (tile, stream, yHat) -> {
                colour.add(stream);
                if (offered.test(tile)) {
                    corrector.offer(tile, yHat);
                }
            });
            return corrector.correct(colour, new ProgressMeter(null));
        }
    }
}
