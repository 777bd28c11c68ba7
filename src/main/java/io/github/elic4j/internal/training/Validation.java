package io.github.elic4j.internal.training;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.metrics.Psnr;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.training.data.PictureFolder;
import io.github.elic4j.rate.Metrics;
import io.github.elic4j.train.Trainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Measures a model by the real files that it makes of pictures that it is not trained on. */
public final class Validation {
    private static final int MIN_FOLDER_SIZE = 5;
    private static final int PICTURES_PER_HELD = 10;
    private static final int MAX_HELD = 8;
    private static final int MAX_SIDE = 768;

    private final List<BufferedImage> pictures = new ArrayList<>();
    private final List<Path> used = new ArrayList<>();

    /** Keeps the middles of the first {@code count} pictures that can be read. */
    public Validation(PictureFolder folder, int count) {
        for (Path file : folder.files()) {
            if (pictures.size() < count) {
                used.add(file);
                BufferedImage picture = folder.read(file, 1);
                if (picture != null) {
                    pictures.add(middle(PixelReader.of(picture)));
                }
            }
        }
    }

    /** Takes a tenth of a training folder, within limits, and never its only usable pictures. */
    public static Validation heldAsideFrom(PictureFolder folder, int crop) {
        int size = folder.files().size();
        int count = size < MIN_FOLDER_SIZE ? 0 : Math.max(1, Math.min(MAX_HELD, size / PICTURES_PER_HELD));
        Validation held = new Validation(folder, count);
        for (Path file : folder.files().subList(held.used.size(), size)) {
            if (folder.read(file, crop) != null) {
                return held;
            }
        }
        return new Validation(folder, 0);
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

    /** At the default quality, with the network alone. */
    Trainer.Score measure(Network network, int threads) throws IOException {
        CodingModel model = CodingModel.of(network);
        ElicCodec codec =
                ElicCodec.builder().model(model.toPublic()).threads(threads).build();
        EncodeOptions options = EncodeOptions.defaults().withNetworkOnly(true);
        double t = model.quality(options).t();
        List<Trainer.Score> scores = new ArrayList<>();
        for (BufferedImage picture : pictures) {
            byte[] file = codec.encode(picture, options);
            double bitsPerPixel = 8.0 * file.length / picture.getWidth() / picture.getHeight();
            double psnr = Metrics.psnr(picture, codec.decode(file));
            double loss = Objective.loss(network.settings(), t, bitsPerPixel, Psnr.meanSquare(psnr));
            scores.add(new Trainer.Score(loss, bitsPerPixel, psnr));
        }
        return Trainer.Score.mean(scores);
    }
}
