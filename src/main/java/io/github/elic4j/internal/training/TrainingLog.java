package io.github.elic4j.internal.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.internal.evaluation.LineChart;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.train.Loop;
import io.github.elic4j.train.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A few hundred rows of a run's history, as a CSV file and a chart. A figure that was not taken is NaN. */
final class TrainingLog {
    private enum Column {
        STEP,
        CLOSED_LOOP,
        LEARNING_RATE,
        LOSS,
        BPP,
        PSNR,
        VALIDATION_LOSS,
        VALIDATION_BPP,
        VALIDATION_PSNR
    }

    private static final int WIDTH = Column.values().length;
    static final Tensor EMPTY = Tensor.of(new float[0], 0, WIDTH);

    private final List<float[]> rows = new ArrayList<>();

    TrainingLog(Tensor stored) {
        float[] values = stored.floats();
        for (int end = WIDTH; end <= values.length; end += WIDTH) {
            rows.add(Arrays.copyOfRange(values, end - WIDTH, end));
        }
    }

    Tensor toTensor() {
        float[] values = new float[rows.size() * WIDTH];
        for (int i = 0; i < rows.size(); i++) {
            System.arraycopy(rows.get(i), 0, values, i * WIDTH, WIDTH);
        }
        return Tensor.of(values, rows.size(), WIDTH);
    }

    void add(Trainer.Progress progress, double learningRate) {
        Trainer.Score score = progress.score();
        int closed = progress.loop() == Loop.CLOSED ? 1 : 0;
        put(
                progress.step(),
                Column.CLOSED_LOOP,
                closed,
                learningRate,
                score.loss(),
                score.bitsPerPixel(),
                score.psnr());
    }

    void addValidation(int step, Trainer.Score score) {
        put(step, Column.VALIDATION_LOSS, score.loss(), score.bitsPerPixel(), score.psnr());
    }

    private void put(int step, Column first, double... figures) {
        if (rows.isEmpty() || rows.getLast()[0] != step) {
            float[] row = new float[WIDTH];
            Arrays.fill(row, Float.NaN);
            row[0] = step;
            rows.add(row);
        }
        for (int i = 0; i < figures.length; i++) {
            rows.getLast()[first.ordinal() + i] = (float) figures[i];
        }
    }

    void writeCsv(Path path) throws IOException {
        StringBuilder csv = new StringBuilder(Arrays.stream(Column.values())
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(",", "", "\n")));
        for (float[] row : rows) {
            for (int i = 0; i < WIDTH; i++) {
                boolean whole = i < Column.LEARNING_RATE.ordinal();
                csv.append(Float.isNaN(row[i]) ? "" : whole ? Integer.toString((int) row[i]) : Float.toString(row[i]));
                csv.append(i == WIDTH - 1 ? '\n' : ',');
            }
        }
        AtomicFile.write(path, true, csv.toString().getBytes(UTF_8));
    }

    void writeChart(Path path) throws IOException {
        LineChart chart = new LineChart("Training", "step", "loss");
        addLine(chart, "training crops", Column.LOSS);
        addLine(chart, "held-aside pictures, real files", Column.VALIDATION_LOSS);
        AtomicFile.write(path, true, out -> {
            // ImageIO's file cache cannot start while the JVM shuts down, as it does after Ctrl-C.
            try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
                ImageIO.write(chart.paint(), "png", stream);
            }
        });
    }

    private void addLine(LineChart chart, String name, Column column) {
        List<float[]> taken = rows.stream()
                .filter(row -> Float.isFinite(row[column.ordinal()]))
                .toList();
        if (!taken.isEmpty()) {
            chart.add(
                    name,
                    taken.stream().mapToDouble(row -> row[0]).toArray(),
                    taken.stream().mapToDouble(row -> row[column.ordinal()]).toArray());
        }
    }
}
