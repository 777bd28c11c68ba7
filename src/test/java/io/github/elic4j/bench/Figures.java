package io.github.elic4j.bench;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.evaluation.LineChart;
import io.github.elic4j.internal.evaluation.RateCharts;
import io.github.elic4j.internal.evaluation.SideBySide;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.rate.Coder;
import io.github.elic4j.rate.Metric;
import io.github.elic4j.rate.NamedPicture;
import io.github.elic4j.rate.RateCurve;
import io.github.elic4j.rate.junit.RateAssertions;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** The figures and pictures of docs/compression.md. bin/figures starts it, and says how. */
public final class Figures {
    private static final Path DOCS = Tools.ROOT.resolve("docs");
    private static final Path VECTORS = Tools.ROOT.resolve("testdata/vectors");
    private static final int CROP_QUALITY = 35;
    private static final int ZOOM = 2;
    private static final int CAPTION = 26;
    private static final int GAP = 8;

    private Figures() {}

    public static void main(String[] args) throws IOException {
        switch (args.length == 0 ? "" : args[0]) {
            case "kodak" -> kodak(NamedPicture.in(Path.of(args[1])));
            case "crop" -> crop();
            case "compare" ->
                compare(NamedPicture.in(Path.of(args[1])), List.of(args).subList(2, args.length));
            default -> throw new IllegalArgumentException("say kodak FOLDER, crop, or compare FOLDER MODEL...");
        }
    }

    private static List<Coder> coders(String model, Quantiser quantiser) throws IOException {
        ElicCodec codec = ElicCodec.builder().model(CodingModel.named(model)).build();
        return IntStream.rangeClosed(0, 5)
                .mapToObj(i -> Coder.of(codec, EncodeOptions.quality(20 * i).withQuantiser(quantiser)))
                .toList();
    }

    private static FourMetrics measure(String model, List<NamedPicture> pictures) throws IOException {
        FourMetrics results = FourMetrics.measure("elic4j, " + model, coders(model, Quantiser.TRELLIS), pictures);
        System.out.print(model + ", qualities 0 to 100:\n" + results.means());
        return results;
    }

    private static void compare(List<NamedPicture> pictures, List<String> models) throws IOException {
        FourMetrics avif = FourMetrics.measure("AVIF", AvifCoder.LADDER, pictures);
        for (String model : models) {
            FourMetrics ours = measure(model, pictures);
            System.out.println("| against AVIF " + FourMetrics.HEADING);
            for (NamedPicture picture : pictures) {
                System.out.println(
                        "| " + picture.name() + " " + ours.only(picture.name()).against(avif));
            }
            System.out.println("| mean " + ours.against(avif));
        }
    }

    private static void kodak(List<NamedPicture> pictures) throws IOException {
        FourMetrics avif = FourMetrics.measure("AVIF", AvifCoder.LADDER, pictures);
        List<RateCurve> stored = RateCurve.readAll(VECTORS.resolve("kodak-perceptual-anchors.json"));
        List<RateCurve> rivals = new ArrayList<>(stored);
        for (String model : List.of("bundled", "perceptual")) {
            FourMetrics rounded =
                    new FourMetrics(RateAssertions.measureCurve(coders(model, Quantiser.ROUNDING), pictures), Map.of());
            FourMetrics ours = measure(model, pictures);
            System.out.println("| " + model + ", against " + FourMetrics.HEADING);
            System.out.println("| plain rounding " + ours.against(rounded));
            System.out.println("| AVIF, measured now " + ours.against(avif));
            stored.forEach(rival ->
                    System.out.println("| " + rival.name() + " " + ours.against(new FourMetrics(rival, Map.of()))));
            for (RateCurve rival : RateCurve.readAll(VECTORS.resolve("kodak-anchors.json"))) {
                System.out.printf(
                        Locale.ROOT,
                        "| %s, means in PSNR | %+.1f%% |%n",
                        rival.name(),
                        ours.curve().bdRate(rival).orElse(Double.NaN));
            }
            if (model.equals("bundled")) {
                rivals.add(ours.curve());
            } else {
                LineChart chart =
                        RateCharts.of("Kodak: means over 24 pictures", Metric.SSIMULACRA2, ours.curve(), rivals);
                ImageIO.write(
                        chart.limit(0, 2.5, 30, 92).paint(),
                        "png",
                        DOCS.resolve("kodak.png").toFile());
            }
        }
    }

    /** Each row is the original, ours, and AVIF at the lowest quality whose file is no smaller. */
    private static void crop() throws IOException {
        Map<String, Rectangle> parts = new TreeMap<>(Map.of(
                "astronaut.png", new Rectangle(146, 50, 160, 130), "chelsea.png", new Rectangle(130, 70, 160, 130)));
        int width = ZOOM * 160 + GAP;
        int height = ZOOM * 130 + CAPTION;
        BufferedImage sheet = new BufferedImage(3 * width - GAP, parts.size() * height, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D pen = sheet.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        pen.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        pen.fillRect(0, 0, sheet.getWidth(), sheet.getHeight());
        pen.setColor(Color.BLACK);
        for (Map.Entry<String, Rectangle> part : parts.entrySet()) {
            SideBySide crops = new SideBySide(
                    NamedPicture.of(Tools.ROOT.resolve("testdata/photos/" + part.getKey()))
                            .image(),
                    part.getValue());
            SideBySide.Crop ours = crops.through(Coder.of(ElicCodec.defaults(), EncodeOptions.quality(CROP_QUALITY)));
            SideBySide.Crop avif = crops.ofAtLeast(ours.bytes(), AvifCoder::new);
            List<BufferedImage> images = List.of(crops.original(), ours.image(), avif.image());
            List<String> captions = List.of("original", caption("elic4j", ours), caption("AVIF", avif));
            for (int i = 0; i < images.size(); i++) {
                pen.drawImage(images.get(i), i * width, 0, width - GAP, height - CAPTION, null);
                pen.drawString(captions.get(i), i * width, height - GAP - 1);
            }
            pen.translate(0, height);
        }
        ImageIO.write(sheet, "png", DOCS.resolve("crop.png").toFile());
    }

    private static String caption(String codec, SideBySide.Crop crop) {
        return String.format(Locale.ROOT, "%s: %,d bytes, SSIMULACRA 2 %.0f", codec, crop.bytes(), crop.ssimulacra2());
    }
}
