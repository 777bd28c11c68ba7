package io.github.elic4j.internal.training;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.training.data.PictureFolder;
import io.github.elic4j.internal.training.graph.Graph;
import io.github.elic4j.internal.training.graph.Program;
import io.github.elic4j.internal.training.graph.Value;
import io.github.elic4j.internal.training.loss.Distortion;
import io.github.elic4j.internal.training.loss.Scoring;
import io.github.elic4j.train.Loss;
import io.github.elic4j.train.Trainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Measures a model by the real files that it makes of pictures that it is not trained on. */
public final class Validation {
    private static final int MIN_FOLDER_SIZE = 5;
    private static final int PICTURES_PER_HELD = 10;
    private static final int MAX_HELD = 8;
    private static final int MAX_SIDE = 768;

    private final List<BufferedImage> pictures = new ArrayList<>();
    private final List<Path> used = new ArrayList<>();

    /** Keeps the middles of the first {@code count} pictures that can be read, and have sides of at least this length. */
    public Validation(PictureFolder folder, int count, int smallestSide) {
        for (Path file : folder.files()) {
            if (pictures.size() < count) {
                used.add(file);
                BufferedImage picture = folder.read(file, smallestSide);
                if (picture != null) {
                    pictures.add(middle(PixelReader.of(picture)));
                }
            }
        }
    }

    /** Takes a tenth of a training folder, within limits, and never its only usable pictures. */
    public static Validation heldAsideFrom(PictureFolder folder, int crop, int smallestSide) {
        int size = folder.files().size();
        int count = size < MIN_FOLDER_SIZE ? 0 : Math.clamp(size / PICTURES_PER_HELD, 1, MAX_HELD);
        Validation held = new Validation(folder, count, smallestSide);
        for (Path file : folder.files().subList(held.used.size(), size)) {
            if (folder.read(file, crop) != null) {
                return held;
            }
        }
        return new Validation(folder, 0, smallestSide);
    }

    private static BufferedImage middle(PixelReader picture) {
        int width = Math.min(picture.width(), MAX_SIDE);
        int height = Math.min(picture.height(), MAX_SIDE);
        PixelWriter copy = new PixelWriter(width, height, false, false);
        byte[] row = new byte[3 * width];
        for (int y = 0; y < height; y++) {
            picture.readRgb((picture.width() - width) / 2, (picture.height() - height) / 2 + y, width, row);
            copy.writeRgb(0, y, width, row);
        }
        return copy.image();
    }

    /** The files that training must leave alone. */
    public List<Path> files() {
        return used;
    }

    public boolean isEmpty() {
        return pictures.isEmpty();
    }

    /** At the default quality, with the network alone. The loss is the run's, as it was before it learnt anything. */
    Trainer.Score measure(Network network, Loss loss, int threads) throws IOException {
        CodingModel model = CodingModel.of(network);
        ElicCodec codec =
                ElicCodec.builder().model(model.toPublic()).threads(threads).build();
        EncodeOptions options = EncodeOptions.defaults().withNetworkOnly(true);
        double t = model.quality(options).t();
        List<Trainer.Score> scores = new ArrayList<>();
        for (BufferedImage picture : pictures) {
            byte[] file = codec.encode(picture, options);
            double bitsPerPixel = 8.0 * file.length / picture.getWidth() / picture.getHeight();
            Scoring.Scores own =
                    judge(Distortion.of(loss, network.settings()), picture, codec.decode(file), bitsPerPixel, t);
            scores.add(new Trainer.Score(own.loss(), bitsPerPixel, own.psnr()));
        }
        return Trainer.Score.mean(scores);
    }

    private static Scoring.Scores judge(
            Distortion distortion, BufferedImage picture, BufferedImage decoded, double bitsPerPixel, double t) {
        Graph graph = new Graph();
        try (Scoring scoring = new Scoring(
                        graph,
                        distortion,
                        samples(graph, picture),
                        samples(graph, decoded),
                        graph.filled(bitsPerPixel, 1, 1, 1, 1));
                Program program = graph.compile(List.of(scoring.report()), Map.of())) {
            return scoring.run(program, new float[] {(float) t});
        }
    }

    private static Value samples(Graph graph, BufferedImage picture) {
        byte[] rgb = PixelReader.of(picture).readRgb();
        float[] values = new float[rgb.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (rgb[i] & 255) / 255f;
        }
        return graph.constant(values, 1, picture.getHeight(), picture.getWidth(), 3);
    }
}
