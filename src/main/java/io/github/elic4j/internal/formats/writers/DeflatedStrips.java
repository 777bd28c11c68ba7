package io.github.elic4j.internal.formats.writers;

import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Workers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Deflates a picture in strips of rows, on several threads. The strips do not depend on the threads, and so neither do the bytes. */
final class DeflatedStrips {
    private static final int STRIP_BYTES = 1 << 18;
    private static final int STRIPS_PER_THREAD = 8;

    /** A third of the default level's time on a photograph, for 4% more bytes. */
    private static final int LEVEL = 4;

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
                    deflated[i] = deflate(plain[i], !joined || first + i == strips - 1);
                });
            } catch (CancellationException e) {
                throw Failures.interrupted(e);
            }
            for (int i = 0; i < plain.length; i++) {
                sink.accept(plain[i], deflated[i]);
            }
        }
    }

    /** One that does not end its stream ends on a whole byte, so that the next can follow it. */
    private byte[] deflate(byte[] plain, boolean ends) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(plain.length / 2);
        Deflater deflater = new Deflater(LEVEL, joined);
        try {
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
        } finally {
            deflater.end();
        }
    }
}
