package io.github.elic4j;

import io.github.elic4j.codec.Chunk;
import io.github.elic4j.codec.ContainerReader;
import io.github.elic4j.codec.Header;
import io.github.elic4j.codec.Layout;
import io.github.elic4j.model.Architecture;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A file's header in the terms of the public API. It uses no lambda, because the first one slows a cold start. */
final class Headers {
    private Headers() {}

    static InputStream open(Path file) throws IOException {
        return new BufferedInputStream(Files.newInputStream(file));
    }

    static ContainerReader read(InputStream in) throws IOException {
        ContainerReader reader = new ContainerReader(in, Long.MAX_VALUE);
        try {
            reader.checkHeader();
        } catch (ElicException e) {
            // The header is whole; a caller may have fetched no more than that.
            if (e.reason() != ElicException.Reason.TRUNCATED) {
                throw e;
            }
        }
        return reader;
    }

    static ImageInfo info(ContainerReader reader) {
        Header header = reader.header();
        Layout layout = header.layout();
        return new ImageInfo(
                Header.VERSION,
                layout.width(),
                layout.height(),
                layout.colour() == Layout.Colour.GREY,
                layout.alpha(),
                ImageInfo.Coding.values()[header.coding().ordinal()],
                header.quality().isRated() ? OptionalDouble.of(header.quality().value()) : OptionalDouble.empty(),
                header.coding() == Header.Coding.EXACT ? Optional.empty() : Optional.of(hex(header.modelHash())),
                header.tileLatents() * Architecture.LATENT_SIZE,
                header.grid().count(),
                reader.chunk(Chunk.Kind.ICC) != null,
                reader.chunk(Chunk.Kind.EXIF) != null,
                reader.chunk(Chunk.Kind.XMP) != null,
                reader.payloadBytes(),
                reader.fileBytes());
    }

    static String hex(int modelHash) {
        return HexFormat.of().toHexDigits(modelHash);
    }

    static Metadata metadata(ContainerReader reader) throws ElicException {
        return Metadata.none()
                .withIccProfile(content(reader, Chunk.Kind.ICC))
                .withExif(content(reader, Chunk.Kind.EXIF))
                .withXmp(content(reader, Chunk.Kind.XMP));
    }

    static byte @Nullable [] content(ContainerReader reader, Chunk.Kind kind) throws ElicException {
        Chunk chunk = reader.chunk(kind);
        return chunk == null ? null : chunk.content();
    }
}
