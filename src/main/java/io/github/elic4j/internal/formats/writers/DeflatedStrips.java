package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Deflates a picture in strips of rows, on several threads. The strips do not depend on the threads, and so neither do the bytes. */
final class DeflatedStrips {
    private static final int STRIP_BYTES = 1 << 18;
    private static final int STRIPS_PER_THREAD = 8;

    /** A third of the default level's time on a photograph, for 4% more bytes. */
    private static final int LEVEL = 4;

    /** A strip is judged by this much of its middle, which is as far as deflate looks back for a repeat. */
    private static final int SAMPLE_BYTES = 1 << 15;

    /** How much larger a sample may be without repeats, for the sake of speed. Whole photos then grow by 1 to 5%. */
    private static final double TOLERATED_GROWTH = 1.1;

    /** Makes the bytes of the rows from {@code top} to {@code bottom}. Several threads call it at once. */
    interface Rows {
        byte[] between(int top, int bottom);
    }

    /** Takes the strips in order, on the calling thread. */
    interface Sink {
        void accept(byte[] plain, byte[] deflated) throws IOException;
    }

    private final int height;
    private final int rows;
    private final boolean joined;

    /** @param joined whether the strips follow each other as one bare deflate stream, or else are each a zlib stream */
    DeflatedStrips(int height, long rowBytes, boolean joined) {
        this.height = height;
        this.rows = (int) Math.max(1, Math.min(height, STRIP_BYTES / rowBytes));
        this.joined = joined;
    }

    /** In each strip but the last. */
    int rows() {
        return rows;
    }

    void run(Rows source, Workers workers, Sink sink) throws IOException {
        int strips = Math.ceilDiv(height, rows);
        int batch = STRIPS_PER_THREAD * workers.threads();
        for (int done = 0; done < strips; done += batch) {
            int first = done;
            byte[][] plain = new byte[Math.min(batch, strips - first)][];
            byte[][] deflated = new byte[plain.length][];
            try {
                workers.forEach(plain.length, (i, worker) -> {
                    int top = (first + i) * rows;
                    plain[i] = source.between(top, Math.min(top + rows, height));
                    deflated[i] = deflate(plain[i], strategy(plain[i]), !joined || first + i == strips - 1);
                });
            } catch (CancellationException e) {
                throw Failures.interrupted(e);
            }
            for (int i = 0; i < plain.length; i++) {
                sink.accept(plain[i], deflated[i]);
            }
        }
    }

    /** Most of deflate's time goes into looking for repeats, and a photo's grain has few. Drawings and flat areas need them. */
    private int strategy(byte[] plain) {
        if (plain.length < STRIP_BYTES / 2) {
            return Deflater.DEFAULT_STRATEGY; // The trial would cost about what it could save.
        }
        int from = (plain.length - SAMPLE_BYTES) / 2;
        byte[] sample = Arrays.copyOfRange(plain, from, from + SAMPLE_BYTES);
        int with = deflate(sample, Deflater.DEFAULT_STRATEGY, true).length;
        int without = deflate(sample, Deflater.HUFFMAN_ONLY, true).length;
        return without < TOLERATED_GROWTH * with ? Deflater.HUFFMAN_ONLY : Deflater.DEFAULT_STRATEGY;
    }

    /** One that does not end its stream ends on a whole byte, so that the next can follow it. */
    private byte[] deflate(byte[] plain, int strategy, boolean ends) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(plain.length / 2);
        try (Deflater deflater = new Deflater(LEVEL, joined)) {
            deflater.setStrategy(strategy);
            DeflaterOutputStream stream = new DeflaterOutputStream(out, deflater, 1 << 16, true);
            stream.write(plain);
            if (ends) {
                stream.finish();
            } else {
                stream.flush();
            }
            return out.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
