package io.github.elic4j.internal.container;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.container.Header.Coding;
import io.github.elic4j.internal.container.Layout.Colour;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.testing.Forger;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ContainerTest {
    @Property(tries = 200, seed = "1")
    void whatIsWrittenIsRead(
            @ForAll @IntRange(min = 1, max = 3000) int width,
            @ForAll @IntRange(min = 1, max = 3000) int height,
            @ForAll Colour colour,
            @ForAll boolean alpha,
            @ForAll Coding coding,
            @ForAll @IntRange(min = 2, max = 32) int tileQuarters,
            @ForAll long seed)
            throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        boolean exact = coding == Coding.EXACT;
        Header header = new Header(
                1,
                new Layout(width, height, colour, alpha),
                coding,
                exact || random.nextInt(4) == 0 ? Quality.SINGLE_RATE : new Quality(random.nextInt(10_001)),
                Quantiser.ROUNDING,
                exact ? 0 : random.nextInt(),
                4 * tileQuarters);
        byte[] xmp = random.nextBoolean() ? bytes(random) : new byte[1000];
        List<Chunk> chunks = random.nextBoolean() ? List.of(Chunk.of(Chunk.Kind.XMP, xmp)) : List.of();
        List<List<byte[]>> streams = new ArrayList<>();
        for (int tile = 0; tile < header.grid().count(); tile++) {
            streams.add(new ArrayList<>());
            while (streams.get(tile).size() < header.streams(tile)) {
                streams.get(tile).add(bytes(random));
            }
        }

        byte[] file = ContainerWriter.write(header, chunks, streams);

        assertThat(Forger.sealed(file))
                .as("an independent reading of the layout")
                .isEqualTo(file);
        ContainerReader reader = new ContainerReader(new ByteArrayInputStream(file), Long.MAX_VALUE);
        assertThat(reader.header()).isEqualTo(header);
        assertThat(reader.fileBytes()).isEqualTo(file.length);
        Chunk chunk = reader.chunk(Chunk.Kind.XMP);
        assertThat(chunk == null ? null : chunk.content()).isEqualTo(chunks.isEmpty() ? null : xmp);
        TileStreams tiles = reader.readTiles();
        for (int tile = 0; tile < streams.size(); tile++) {
            for (int i = 0; i < header.streams(tile); i++) {
                assertThat(tiles.stream(tile, i))
                        .isEqualTo(ByteBuffer.wrap(streams.get(tile).get(i)));
            }
        }
    }

    private static byte[] bytes(SplittableRandom random) {
        byte[] bytes = new byte[random.nextInt(3) * random.nextInt(130)];
        random.nextBytes(bytes);
        return bytes;
    }
}
