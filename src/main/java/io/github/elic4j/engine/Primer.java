package io.github.elic4j.engine;

import io.github.elic4j.engine.Kernels.Tiles;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Calls each kernel on dummy data until the JIT takes it up. Uncompiled, a kernel is a hundred times slower, so this
 * runs beside the loading of the first model. It also shows C2 long loops, without which it would not widen them.
 */
final class Primer {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    /** C2 takes a method after 600 calls with 15,000 loop iterations among them. */
    private static final int CALLS = 1100;

    private static final int ITERATIONS = 16;

    private Primer() {}

    static void start() {
        if (!STARTED.getAndSet(true)) {
            Thread thread = new Thread(Primer::run, "elic4j-primer");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void run() {
        Memory memory = new Memory(0);
        Kernels kernels = Jvm.KERNELS.apply(memory);
        int lanes = Math.min(kernels.panelWidth(Lines.LENGTH), Lines.LENGTH);
        boolean vectors = lanes <= Memory.LINE;
        Slice zeros = memory.allocate(Kernels.PLANES * ITERATIONS * Memory.LINE);
        Finish finish = new Finish(new float[Lines.LENGTH], new float[Lines.LENGTH], 1);
        for (int width = vectors ? 4 * lanes : lanes; width > 0; width -= lanes) {
            Matrix matrix = new Matrix(zeros, vectors ? ITERATIONS : 3, width);
            for (int call = 0; call < CALLS; call++) {
                kernels.multiply(zeros, 0, Kernels.ROWS, matrix, null, zeros, width, finish);
            }
        }
        Slice[] rows = new Slice[Kernels.TILE];
        Arrays.fill(rows, zeros);
        Tiles tiles = new Tiles(rows, new int[4 * Kernels.TILE], 0, 1);
        for (int call = 0; vectors && call < CALLS; call++) {
            kernels.combine(1, zeros, 1, zeros, 1, zeros, zeros, ITERATIONS * lanes);
        }
        for (int call = 0; vectors && call < CALLS; call++) {
            kernels.toPlanes(tiles, 3 * lanes, zeros, 3 * lanes);
        }
        for (int call = 0; vectors && call < CALLS; call++) {
            kernels.fromPlanes(zeros, 3 * lanes, 3 * lanes, tiles, finish);
        }
        for (int call = 0; vectors && call < CALLS; call++) {
            kernels.gate(zeros, zeros, zeros, ITERATIONS * lanes);
        }
    }
}
