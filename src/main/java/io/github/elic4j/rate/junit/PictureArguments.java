package io.github.elic4j.rate.junit;

import io.github.elic4j.rate.NamedPicture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.AnnotationConsumer;

/** Supplies the pictures of a {@link PictureSource}, reading each just before its test. */
final class PictureArguments implements ArgumentsProvider, AnnotationConsumer<PictureSource> {
    private List<String> paths = List.of();

    @Override
    public void accept(PictureSource source) {
        paths = List.of(source.value());
    }

    /** JUnit 5.13 has a newer form of this method, but this one works with every JUnit from 5.8. */
    @Override
    @SuppressWarnings("deprecation")
    public Stream<Arguments> provideArguments(ExtensionContext context) throws IOException {
        List<NamedPicture> pictures = new ArrayList<>();
        for (String path : paths) {
            pictures.addAll(NamedPicture.in(Path.of(path)));
        }
        return pictures.stream().map(PictureArguments::read);
    }

    private static Arguments read(NamedPicture picture) {
        try {
            return Arguments.of(Named.of(picture.name(), picture.image()));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + picture.name() + ": " + e.getMessage(), e);
        }
    }
}
