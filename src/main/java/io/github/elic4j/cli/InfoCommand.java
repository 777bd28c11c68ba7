package io.github.elic4j.cli;

import com.google.gson.FormattingStyle;
import com.google.gson.stream.JsonWriter;
import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata.Part;
import io.github.elic4j.internal.container.ContainerReader;
import io.github.elic4j.internal.metadata.Parts;
import io.github.elic4j.internal.metadata.Text;
import io.github.elic4j.internal.picture.Headers;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "info", description = "Show an .elic file's size, coding and metadata.")
final class InfoCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    private Path file = Path.of("");

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Mixin
    final CodecOptions.Threads threads = new CodecOptions.Threads();

    @Override
    public Integer call() throws IOException {
        String text = Streams.read(file, in -> {
            ContainerReader header = Headers.read(in);
            List<Part> parts = Parts.everything(Headers.metadata(header));
            return json ? json(Headers.info(header), parts) : table(Headers.info(header), parts);
        });
        System.out.println(text);
        return 0;
    }

    /** One line, such as "600x400 RGB, quality 60, 21345 bytes, 0.712 bits per pixel". */
    static String summary(ImageInfo info) {
        String quality = info.quality().isPresent() ? "quality " + quality(info) : "single rate";
        return info.width() + "x" + info.height() + " " + channels(info) + ", "
                + (info.coding() == ImageInfo.Coding.EXACT ? "exact" : quality) + ", " + info.fileBytes() + " bytes, "
                + bitsPerPixel(info) + " bits per pixel";
    }

    private static String table(ImageInfo info, List<Part> parts) {
        StringJoiner metadata = new StringJoiner(System.lineSeparator().concat("          ")).setEmptyValue("none");
        for (Part part : parts) {
            String keyword = part.name().equals(Parts.TEXT)
                    ? " (" + Messages.printable(Text.of(part).keyword()) + ")"
                    : "";
            metadata.add(part.name() + keyword + ", " + part.size() + " bytes");
        }
        StringJoiner lines = new StringJoiner(System.lineSeparator())
                .add("size      " + info.width() + "x" + info.height())
                .add("channels  " + channels(info))
                .add("coding    " + coding(info));
        if (info.modelHash().isPresent()) {
            lines.add("quality   " + (info.quality().isPresent() ? quality(info) : "none (single-rate model)"))
                    .add("quantiser " + quantiser(info))
                    .add("model     " + info.modelHash().get());
        }
        return lines.add("tiles     " + info.tiles() + " of up to " + info.tileSize() + " pixels a side")
                .add("metadata  " + metadata)
                .add("bytes     " + info.fileBytes() + " (" + bitsPerPixel(info) + " bits per pixel)")
                .add("version   " + info.version())
                .toString();
    }

    private static String json(ImageInfo info, List<Part> parts) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonWriter out = new JsonWriter(text)) {
            out.setFormattingStyle(FormattingStyle.PRETTY);
            out.beginObject();
            out.name("version").value(info.version());
            out.name("width").value(info.width());
            out.name("height").value(info.height());
            out.name("grey").value(info.grey());
            out.name("alpha").value(info.alpha());
            out.name("coding").value(coding(info));
            out.name("quality").jsonValue(info.quality().isPresent() ? quality(info) : null);
            out.name("quantiser").value(quantiser(info));
            out.name("modelHash").value(info.modelHash().orElse(null));
            out.name("tileSize").value(info.tileSize());
            out.name("tiles").value(info.tiles());
            out.name("hasIccProfile").value(info.hasIccProfile());
            out.name("hasExif").value(info.hasExif());
            out.name("hasXmp").value(info.hasXmp());
            out.name("metadata").beginArray();
            for (Part part : parts) {
                out.beginObject()
                        .name("name")
                        .value(part.name())
                        .name("bytes")
                        .value(part.size())
                        .endObject();
            }
            out.endArray();
            out.name("payloadBytes").value(info.payloadBytes());
            out.name("fileBytes").value(info.fileBytes());
            out.name("bitsPerPixel").value(bitsPerPixel(info));
            out.endObject();
        }
        return text.toString();
    }

    private static String coding(ImageInfo info) {
        return info.coding().name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable String quantiser(ImageInfo info) {
        return info.quantiser().isPresent() ? info.quantiser().get().name().toLowerCase(Locale.ROOT) : null;
    }

    private static String channels(ImageInfo info) {
        return (info.grey() ? "grey" : "RGB").concat(info.alpha() ? " with alpha" : "");
    }

    private static String quality(ImageInfo info) {
        return BigDecimal.valueOf(Math.round(100 * info.quality().orElseThrow()), 2)
                .stripTrailingZeros()
                .toPlainString();
    }

    private static BigDecimal bitsPerPixel(ImageInfo info) {
        return BigDecimal.valueOf(8 * info.fileBytes())
                .divide(BigDecimal.valueOf((long) info.width() * info.height()), 3, RoundingMode.HALF_UP);
    }
}
