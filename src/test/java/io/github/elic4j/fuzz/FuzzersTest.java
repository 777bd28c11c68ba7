package io.github.elic4j.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.testing.Forger;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A short seeded run of each fuzz target. Anything but an ElicException comes out of it and fails the test. */
class FuzzersTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void mutatedFilesWithValidChecksumsOpenOrAreRefused() throws IOException {
        List<byte[]> seeds = Corpus.containers();
        int opened = 0;
        for (byte[] seed : seeds) {
            assertThat(Forger.sealed(seed)).isEqualTo(seed);
            assertThat(ContainerFuzzer.open(seed)).isTrue();
            for (int i = 0; i < 50; i++) {
                opened += ContainerFuzzer.open(Forger.sealed(mutated(seed))) ? 1 : 0;
            }
        }
        assertThat(opened).isBetween(5 * seeds.size(), 45 * seeds.size());
    }

    @Test
    void mutatedModelsCodeOrAreRefused() throws IOException {
        int opened = 0;
        for (byte[] seed : Corpus.models()) {
            assertThat(SafetensorsFuzzer.open(seed)).isTrue();
            for (int i = 0; i < 100; i++) {
                opened += SafetensorsFuzzer.open(mutated(seed)) ? 1 : 0;
            }
        }
        assertThat(opened).isBetween(5, 195);
    }

    @Test
    void mutatedPicturesAndPartsAreWrittenOrRefused() throws IOException {
        int opened = 0;
        for (int i = 0; i < Corpus.partLists().size(); i++) {
            byte[] picture = Corpus.pictures().get(i);
            byte[] parts = Corpus.partLists().get(i);
            assertThat(PictureFuzzer.open(picture) && PartsFuzzer.open(parts)).isTrue();
            for (int trial = 0; trial < 40; trial++) {
                opened += (PictureFuzzer.open(mutated(picture)) ? 1 : 0) + (PartsFuzzer.open(mutated(parts)) ? 1 : 0);
            }
        }
        assertThat(opened).isBetween(100, 310);
    }

    private byte[] mutated(byte[] seed) {
        byte[] file = seed.clone();
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            file[random.nextInt(file.length)] = (byte) random.nextInt();
        }
        return file;
    }
}
