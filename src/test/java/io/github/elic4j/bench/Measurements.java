package io.github.elic4j.bench;

import com.google.gson.Gson;
import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.bench.Stopwatch.Work;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;

/** The warm timings of {@link SpeedReport}, which starts a JVM with the flags in question for each. */
public final class Measurements {
    private static final ElicCodec CODEC = ElicCodec.defaults();
    /** With {@link #ROUNDING}, the work that the peers do. */
    private static final ElicCodec COMPACT =
            ElicCodec.builder().model(ElicModel.bundled()).build();

    private static final EncodeOptions ROUNDING =
            EncodeOptions.defaults().withQuantiser(Quantiser.ROUNDING).withNetworkOnly(true);
    private static final double SECONDS = 3;

    private Measurements() {}

    public static void main(String[] args) throws Exception {
        CODEC.warmUp();
        switch (args[0]) {
            case "photo" -> photo(args[1]);
            case "official" -> official(args[1], args[2]);
            case "defaults" -> defaults();
            case "sizes" -> sizes();
            case "wrappers" -> {
                wrappers(768, 512);
                wrappers(2048, 1536);
            }
            case "heap" -> heap(Integer.parseInt(args[1]), Integer.parseInt(args[2]));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void photo(String file) throws Exception {
        BufferedImage photo = ImageIO.read(new File(file));
        List<Work> works = new ArrayList<>(roundTrip(COMPACT, photo, ROUNDING.withQuality(25)));
        works.addAll(roundTrip(COMPACT, photo, ROUNDING.withQuality(75)));
        // Each job is repeated by itself, as the peers' are. In turns, every encode would pay for a change of quality.
        double[] seconds = new double[works.size()];
        for (int i = 0; i < seconds.length; i++) {
            seconds[i] = Stopwatch.best(SECONDS, works.get(i))[0];
        }
        printSeconds(seconds);
    }

    private static void official(String model, String file) throws Exception {
        ElicCodec codec =
                CODEC.toBuilder().model(ElicModel.load(Path.of(model))).build();
        byte[] bytes = codec.encode(ImageIO.read(new File(file)), ROUNDING);
        printSeconds(Stopwatch.best(2 * SECONDS, () -> codec.decode(bytes)));
    }

    /** For {@link PeerReport}. */
    private static void printSeconds(double[] seconds) {
        System.out.println(new Gson().toJson(seconds));
    }

    private static void defaults() throws Exception {
        BufferedImage photo = Subjects.photo(768, 512);
        Map<String, List<Work>> steps = new LinkedHashMap<>();
        steps.put("compact, rounding", roundTrip(COMPACT, photo, ROUNDING));
        steps.put("with the trellis", roundTrip(COMPACT, photo, ROUNDING.withQuantiser(Quantiser.TRELLIS)));
        steps.put("with the perceptual model", roundTrip(CODEC, photo, ROUNDING));
        steps.put("with the block screen", roundTrip(COMPACT, photo, ROUNDING.withNetworkOnly(false)));
        steps.put("all three, the defaults", roundTrip(CODEC, photo, EncodeOptions.defaults()));
        double[] s = Stopwatch.best(
                20 * SECONDS, steps.values().stream().flatMap(List::stream).toArray(Work[]::new));
        int i = 0;
        for (String name : steps.keySet()) {
            System.out.printf(
                    "  %s: encode %.3f s, %+.1f%%; decode %.3f s, %+.1f%%%n",
                    name, s[i], 100 * (s[i] / s[0] - 1), s[i + 1], 100 * (s[i + 1] / s[1] - 1));
            i += 2;
        }
    }

    private static void sizes() throws Exception {
        for (int[] size : new int[][] {{128, 128}, {768, 512}, {2048, 1536}, {4000, 3000}, {8000, 6000}}) {
            BufferedImage photo = Subjects.photo(size[0], size[1]);
            List<Work> works = new ArrayList<>(roundTrip(CODEC, photo, EncodeOptions.defaults()));
            if (size[0] == 8000) {
                byte[] bytes = CODEC.encode(photo);
                works.add(() -> CODEC.decode(bytes, DecodeOptions.defaults().withRegion(4000, 2950, 256, 256)));
            }
            double[] s = Stopwatch.best(2 * SECONDS, works.toArray(Work[]::new));
            printPerPixel(size[0], size[1], s);
            if (s.length == 3) {
                System.out.printf("; a 256x256 region on a corner of four tiles %.1f%%", 100 * s[2] / s[1]);
            }
            System.out.println();
        }
    }

    private static void heap(int width, int height) throws Exception {
        printPerPixel(
                768,
                512,
                Stopwatch.best(
                        SECONDS,
                        roundTrip(CODEC, Subjects.photo(768, 512), EncodeOptions.defaults())
                                .toArray(Work[]::new)));
        System.out.println();
        printPerPixel(
                width,
                height,
                Stopwatch.best(
                        0,
                        roundTrip(CODEC, Subjects.photo(width, height), EncodeOptions.defaults())
                                .toArray(Work[]::new)));
    }

    private static void printPerPixel(int width, int height, double[] s) {
        double nanos = 1e9 / width / height;
        System.out.printf(
                "  %dx%d: encode %.4f s, decode %.4f s; %.0f and %.0f ns a pixel",
                width, height, s[0], s[1], s[0] * nanos, s[1] * nanos);
    }

    private static void wrappers(int width, int height) throws Exception {
        BufferedImage photo = Subjects.photo(width, height);
        byte[] bytes = CODEC.encode(photo);
        Map<String, Work> encodes = new LinkedHashMap<>();
        encodes.put("encode 3BYTE_BGR", () -> CODEC.encode(photo));
        encodes.put(
                "network only",
                () -> CODEC.encode(photo, EncodeOptions.defaults().withNetworkOnly(true)));
        encodes.put("ImageIO.write", () -> ImageIO.write(photo, "elic", new ByteArrayOutputStream()));
        for (String type : List.of(
                "INT_RGB",
                "INT_BGR",
                "INT_ARGB",
                "INT_ARGB_PRE",
                "4BYTE_ABGR",
                "BYTE_GRAY",
                "USHORT_GRAY",
                "BYTE_INDEXED")) {
            BufferedImage typed = Subjects.photo(
                    width, height, BufferedImage.class.getField("TYPE_" + type).getInt(null));
            encodes.put(type, () -> CODEC.encode(typed));
        }
        BufferedImage cutOut = Subjects.cutOut(width, height);
        encodes.put("soft alpha", () -> CODEC.encode(cutOut));
        printOverheads(width + "x" + height, encodes);

        byte[] grey = CODEC.encode(Subjects.photo(width, height, BufferedImage.TYPE_BYTE_GRAY));
        byte[] alpha = CODEC.encode(cutOut);
        Map<String, Work> decodes = new LinkedHashMap<>();
        decodes.put("decode", () -> CODEC.decode(bytes));
        decodes.put("ImageIO.read", () -> ImageIO.read(new ByteArrayInputStream(bytes)));
        decodes.put("grey", () -> CODEC.decode(grey));
        decodes.put("soft alpha", () -> CODEC.decode(alpha));
        printOverheads(width + "x" + height, decodes);
    }

    private static void printOverheads(String size, Map<String, Work> works) throws Exception {
        double[] seconds = Stopwatch.best(works.size(), works.values().toArray(Work[]::new));
        List<String> names = List.copyOf(works.keySet());
        System.out.printf("  %s %s %.3f s", size, names.get(0), seconds[0]);
        for (int i = 1; i < seconds.length; i++) {
            System.out.printf("; %s %+.0f%%", names.get(i), 100 * (seconds[i] / seconds[0] - 1));
        }
        System.out.println();
    }

    private static List<Work> roundTrip(ElicCodec codec, BufferedImage photo, EncodeOptions options) {
        byte[][] bytes = new byte[1][];
        return List.of(() -> bytes[0] = codec.encode(photo, options), () -> codec.decode(bytes[0]));
    }
}
