package io.github.elic4j.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.ElicException;
import io.github.elic4j.engine.Workers;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class CorrectorTest {
    private final NetworkCoder network = new NetworkCoder(TinyModel.create(true));

    @Test
    void theBytesDoNotDependOnHowMuchTheHeapKeeps() throws ElicException {
        List<byte[]> allKept = corrections(tile -> true);
        assertThat(allKept).hasSize(9).allMatch(stream -> stream.length > 0);
        assertThat(corrections(tile -> false)).containsExactlyElementsOf(allKept);
        assertThat(corrections(tile -> tile % 2 == 0)).containsExactlyElementsOf(allKept);
    }

    private List<byte[]> corrections(IntPredicate offered) throws ElicException {
        Layout layout = new Layout(380, 370, Layout.Colour.RGB, false);
        Header header = new Header(layout, Header.Coding.NETWORK, Quality.of(50), 0, 8);
        PictureSource picture = new ImageSource(Samples.photo(380, 370));
        boolean[] suspects = new boolean[24 * 24];
        for (int block = 0; block < suspects.length; block += 5) {
            suspects[block] = true;
        }
        try (Workers workers = new Workers(Runnable::run, 1)) {
            Corrector corrector = new Corrector(header, picture, network, workers, suspects);
            List<byte[]> colour = new ArrayList<>();
            network.encode(header.grid(), 0.5, picture, workers, (tile, stream, yHat) -> {
                colour.add(stream);
                if (offered.test(tile)) {
                    corrector.offer(tile, yHat);
                }
            });
            return corrector.correct(colour, new Progress(null));
        }
    }
}
