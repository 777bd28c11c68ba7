package io.github.elic4j.internal.training.data;

import io.github.elic4j.internal.model.Architecture;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.pixels.PixelReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Each step's crops, qualities and noise, which depend only on the seed and the step.
 *
 * <p>Decoding a photograph can cost more than a step, so one visit to a picture cuts several crops. A round of visits
 * takes turns at giving them, while other threads prepare the next round. No whole picture is kept.
 */
public final class Batches implements AutoCloseable {
    private static final int VISITS_PER_ROUND = 16;
    private static final int MAX_CROPS_PER_VISIT = 16;
    private static final int PIXELS_PER_VISIT = 1 << 19;
    private static final int MAX_LOADERS = 4;

    private final PictureFolder pictures;
    private final Cropping cropping;
    private final Network network;
    private final int cropsPerVisit;
    private final ExecutorService loaders;
    private final NavigableMap<Long, Future<byte[][]>> visits = new TreeMap<>();

    public Batches(PictureFolder pictures, Cropping cropping, Network network, int threads) {
        this.pictures = pictures;
        this.cropping = cropping;
        this.network = network;
        cropsPerVisit = Math.clamp(PIXELS_PER_VISIT / cropping.crop() / cropping.crop(), 1, MAX_CROPS_PER_VISIT);
        loaders = Executors.newFixedThreadPool(Math.min(threads, MAX_LOADERS), task -> {
            Thread thread = new Thread(task, "elic4j-crops");
            thread.setDaemon(true);
            return thread;
        });
    }

    public Batch at(int step) throws IOException {
        int crops = cropping.batch();
        int samples = cropping.crop() * cropping.crop() * 3;
        float[] pixels = new float[crops * samples];
        float[] ts = new float[crops];
        SplittableRandom random = Seeds.STEP.random(cropping.seed(), step);
        double shift = random.nextDouble();
        for (int i = 0; i < crops; i++) {
            byte[] crop = crop((long) step * crops + i);
            for (int j = 0; j < samples; j++) {
                pixels[i * samples + j] = (crop[j] & 255) / 255f;
            }
            // Evenly spaced, so that even a small batch spans the range.
            ts[i] = network.hasQualitySetting() ? (float) ((shift + (double) i / crops) % 1) : 0.5f;
        }
        Architecture architecture = network.architecture();
        return new Batch(
                pixels,
                ts,
                noise(random, Architecture.LATENT_SIZE, architecture.latentChannels()),
                noise(random, Batch.CROP_UNIT, architecture.hyperChannels()));
    }

    private float[] noise(SplittableRandom random, int reduction, int channels) {
        int side = cropping.crop() / reduction;
        float[] noise = new float[cropping.batch() * side * side * channels];
        for (int i = 0; i < noise.length; i++) {
            noise[i] = (float) (random.nextDouble() - 0.5);
        }
        return noise;
    }

    private byte[] crop(long index) throws IOException {
        long first = index / (VISITS_PER_ROUND * cropsPerVisit) * VISITS_PER_ROUND;
        visits.headMap(first).clear();
        for (long visit = first; visit < first + 2 * VISITS_PER_ROUND; visit++) {
            visits.computeIfAbsent(visit, turn -> loaders.submit(() -> visit(turn)));
        }
        try {
            return Objects.requireNonNull(visits.get(first + index % VISITS_PER_ROUND))
                    .get()[(int) (index / VISITS_PER_ROUND % cropsPerVisit)];
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for pictures");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw new IOException("cannot load pictures: " + e.getCause(), e);
        }
    }

    private byte[][] visit(long turn) throws IOException {
        SplittableRandom random = Seeds.VISIT.random(cropping.seed(), turn);
        int side = cropping.crop();
        PixelReader picture = PixelReader.of(pictures.pick(turn, side, random));
        byte[][] crops = new byte[cropsPerVisit][side * side * 3];
        byte[] row = new byte[side * 3];
        for (byte[] crop : crops) {
            int left = random.nextInt(picture.width() - side + 1);
            int top = random.nextInt(picture.height() - side + 1);
            boolean mirrored = random.nextBoolean() && cropping.flips();
            for (int y = 0; y < side; y++) {
                picture.readRgb(left, top + y, side, row);
                for (int x = 0; x < side; x++) {
                    System.arraycopy(row, 3 * (mirrored ? side - 1 - x : x), crop, 3 * (y * side + x), 3);
                }
            }
            if (cropping.tones()) {
                Tones.vary(crop, random);
            }
        }
        return crops;
    }

    @Override
    public void close() {
        loaders.shutdownNow();
    }
}
