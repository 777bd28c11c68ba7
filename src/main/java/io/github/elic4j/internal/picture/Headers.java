package io.github.elic4j.internal.picture;

import io.github.elic4j.ElicException;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.container.Chunk;
import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.container.Header;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.PartList;
import io.github.elic4j.internal.model.Architecture;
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
public final class Headers {
    private Headers() {}

    public static InputStream open(Path file) throws IOException {
        return new BufferedInputStream(Files.newInputStream(file));
    }

    public static ContainerReader read(InputStream in) throws IOException {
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

    public static ImageInfo info(ContainerReader reader) {
        Header header = reader.header();
        Layout layout = header.layout();
        return new ImageInfo(
                header.version(),
                layout.width(),
                layout.height(),
                layout.colour() == Layout.Colour.GREY,
                layout.alpha(),
                ImageInfo.Coding.values()[header.coding().ordinal()],
                !header.quality().isSingleRate()
                        ? OptionalDouble.of(header.quality().value())
                        : OptionalDouble.empty(),
                header.coding() == Header.Coding.EXACT ? Optional.empty() : Optional.of(header.quantiser()),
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

    public static Metadata metadata(ContainerReader reader) throws ElicException {
        return Metadata.none()
                .withIccProfile(content(reader, Chunk.Kind.ICC))
                .withExif(content(reader, Chunk.Kind.EXIF))
                .withXmp(content(reader, Chunk.Kind.XMP))
                .withParts(PartList.read(reader.chunks(Chunk.Kind.PARTS)));
    }

    static byte @Nullable [] content(ContainerReader reader, Chunk.Kind kind) throws ElicException {
        Chunk chunk = reader.chunk(kind);
        return chunk == null ? null : chunk.content();
    }
}
