package io.github.elic4j.internal.engine;

import static io.github.elic4j.internal.engine.FeatureMap.PATCH;
import static io.github.elic4j.internal.engine.weights.MergedStem.SIDE;
import static io.github.elic4j.internal.engine.weights.MergedStem.STEP;
import static io.github.elic4j.internal.model.Architecture.RGB;

import io.github.elic4j.internal.pixels.Rect;
import java.util.Arrays;

/** Makes the map of windows that a merged stem reads, from the folded picture. */
final class PixelWindows implements RowSource {
    private static final int PAIR = 2 * RGB;

    private final Session session;
    private final Stage writer;
    private final Buffer folded;

    /** For each worker, a row of pixels with zeros on both sides. */
    private final float[][] lines;

    private int firstNeededRow;

    PixelWindows(Session session, Stage writer, Buffer folded) {
        this.session = session;
        this.writer = writer;
        this.folded = folded;
        this.lines = new float[session.workers().threads()][PAIR * (folded.map().width() + 3)];
        folded.hold(() -> firstNeededRow);
    }

    /** It has one more row and column of windows, as the picture's last row and column lie in no earlier one. */
    Rect area() {
        Rect steps = folded.map().area().cells(2);
        return new Rect(steps.x(), steps.y(), steps.width() + 1, steps.height() + 1);
    }

    @Override
    public void fill(FeatureMap map, Rect band) {
        writer.require(Math.ceilDiv(2 * band.bottom(), PATCH));
        session.workers().forEach(band.height(), (row, worker) -> {
            for (int i = 0; i < SIDE; i++) {
                unfold(STEP * (band.y() + row) + i - SIDE / 2, lines[worker]);
                spread(lines[worker], map, band.y() + row, i * SIDE * RGB);
            }
        });
        firstNeededRow = (2 * band.bottom() - 1) / PATCH;
        folded.releaseUnneeded(session);
    }

    private void unfold(int y, float[] line) {
        FeatureMap map = folded.map();
        if (y < 0 || y >= 2 * map.height()) {
            Arrays.fill(line, 0);
            return;
        }
        float[] data = map.data(y / 2);
        int start = map.index(map.area().x(), y / 2) + y % 2 * PAIR;
        for (int x = 0; x < map.width(); x++) {
            int at = start + map.columnOffset(map.area().x() + x);
            for (int i = 0; i < PAIR; i++) {
                line[PAIR * (x + 1) + i] = data[at + i];
            }
        }
    }

    private static void spread(float[] line, FeatureMap map, int y, int firstChannel) {
        float[] data = map.data(y);
        int start = map.index(map.area().x(), y) + firstChannel;
        for (int x = 0; x < map.width(); x++) {
            System.arraycopy(
                    line,
                    x * STEP * RGB,
                    data,
                    start + map.columnOffset(map.area().x() + x),
                    SIDE * RGB);
        }
    }
}
