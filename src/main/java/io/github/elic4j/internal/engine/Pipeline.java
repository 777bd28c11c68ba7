package io.github.elic4j.internal.engine;

import io.github.elic4j.internal.engine.kernel.Finish;
import io.github.elic4j.internal.engine.weights.MergedStem;
import io.github.elic4j.internal.engine.weights.PackedWeights;
import io.github.elic4j.internal.engine.weights.WinogradFilter;
import io.github.elic4j.internal.model.Layer;
import io.github.elic4j.internal.model.Layer.Attention;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.model.Layer.Kind;
import io.github.elic4j.internal.model.Layer.Residual;
import io.github.elic4j.internal.model.Layer.Sequence;
import io.github.elic4j.internal.pixels.Rect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Layers compiled into stages. Pulling rows from the last stage pulls what they need through all the others, band by
 * band, so nothing is computed twice and no whole map is held.
 */
final class Pipeline {
    /** A map as it stands after a stage. Residual layers add into their input's buffer. */
    private record Value(Buffer buffer, Stage stage) {
        FeatureMap map() {
            return buffer.map();
        }

        WinogradInput readWith(WinogradFilter filter) {
            return new WinogradInput(filter, stage, buffer);
        }
    }

    private final Session session;
    private Value end;
    private boolean sealed;
    private int releasedRows;

    Pipeline(Session session, Rect area, int channels, int rowMultiple, RowSource source) {
        this(session, new FeatureMap(area, channels, session.arena()), rowMultiple, source);
    }

    private Pipeline(Session session, FeatureMap input, int rowMultiple, RowSource source) {
        this.session = session;
        Stage stage = new SourceStage(session, input, rowMultiple, source);
        this.end = new Value(stage.output, stage);
    }

    /** Reads a whole map, which it neither changes nor releases. */
    static Pipeline over(Session session, FeatureMap input) {
        Pipeline pipeline = new Pipeline(session, input, 1, (map, band) -> {});
        pipeline.end.buffer().hold(() -> 0);
        return pipeline;
    }

    void add(Layer layer) {
        end = compile(layer, end, true);
    }

    /** Adds a convolution whose output is wanted only in an area. */
    void add(Conv conv, Rect area, int channels) {
        end = spatial(conv, end, area, channels);
    }

    /** Adds the first layers of g_a to the folded picture. */
    void add(MergedStem stem) {
        PixelWindows source = new PixelWindows(session, end.stage(), end.buffer());
        FeatureMap windowMap = new FeatureMap(source.area(), MergedStem.CHANNELS, session.arena());
        Stage windows = new SourceStage(session, windowMap, 1, source);
        Rect area = end.map().area();
        Value reduced = winograd(List.of(end.readWith(stem.reduce)), stem.reduceFinish, area, stem.middle.in());
        Value middle = conv(stem.middle, reduced);
        middle.stage().workInBands();
        Value result = winograd(
                List.of(middle.readWith(stem.fromMiddle), new WinogradInput(stem.fromWindows, windows, windows.output)),
                stem.finish,
                area.cells(2),
                stem.fromMiddle.conv().out());
        result.stage().follow(new StemEdges(session, stem.edges, windowMap, result.buffer()));
        end = result;
    }

    /** Computes the output at least down to, but not including, row y. */
    FeatureMap pull(int y) {
        if (!sealed) {
            sealed = true;
            end.buffer().hold(() -> releasedRows);
            end.stage().workInBands();
        }
        FeatureMap map = end.map();
        end.stage()
                .require(Math.ceilDiv(
                        Math.min(y, map.area().bottom()) - map.area().y(), FeatureMap.PATCH));
        return map;
    }

    /** The first row of the output that is not computed yet. */
    int computedRows() {
        Rect area = end.map().area();
        return Math.min(area.bottom(), area.y() + FeatureMap.PATCH * end.stage().done());
    }

    /** Lets go of the output above row y. */
    void release(int y) {
        releasedRows = (y - end.map().area().y()) / FeatureMap.PATCH;
        end.buffer().releaseUnneeded(session);
    }

    private Value compile(Layer layer, Value in, boolean mayOverwrite) {
        return switch (layer) {
            case Sequence sequence -> {
                Value value = in;
                for (Layer inner : sequence.layers()) {
                    value = compile(inner, value, mayOverwrite || value != in);
                }
                yield value;
            }
            case Residual residual -> {
                Value middle = conv(residual.middle(), conv(residual.reduce(), in));
                yield pointwise(residual.expand(), middle, in, mayOverwrite, residual.relu());
            }
            case Attention attention ->
                gate(in, compile(attention.trunk(), in, false), compile(attention.gate(), in, false));
            case Conv conv -> conv(conv, in);
        };
    }

    private Value conv(Conv conv, Value in) {
        if (conv.kernel() == 1) {
            return pointwise(conv, in, null, false, conv.relu());
        }
        Rect area = in.map().area();
        return spatial(
                conv,
                in,
                conv.kind() == Kind.TRANSPOSED ? area.times(conv.stride()) : area.cells(conv.stride()),
                conv.out());
    }

    private Value spatial(Conv conv, Value in, Rect area, int channels) {
        if (conv.stride() > 1) {
            in.stage().workInBands();
        }
        return winograd(List.of(in.readWith(session.filter(conv))), session.finish(conv, conv.relu()), area, channels);
    }

    private Value winograd(List<WinogradInput> inputs, Finish finish, Rect area, int channels) {
        Stage stage = new WinogradStage(session, inputs, finish, new FeatureMap(area, channels, session.arena()));
        return new Value(stage.output, stage);
    }

    private Value pointwise(Conv conv, Value in, @Nullable Value skip, boolean overwriteSkip, boolean relu) {
        Stage stage = in.stage();
        PackedWeights.Pointwise packed = session.pointwise(conv, skip != null, relu);
        if (skip != null) {
            stage.use(skip.buffer(), skip.stage());
        }
        Buffer out = skip != null && overwriteSkip
                ? skip.buffer()
                : stage.make(new FeatureMap(in.map().area(), conv.out(), session.arena()));
        stage.follow((row, column, count, worker) -> session.kernels(worker)
                .multiply(
                        in.buffer().run(row, column, worker),
                        in.map().stride(),
                        count * FeatureMap.PATCH_POSITIONS,
                        packed.weights(),
                        skip == null ? null : skip.buffer().run(row, column, worker),
                        out.run(row, column, worker),
                        out.map().stride(),
                        packed.finish()));
        return new Value(out, stage);
    }

    private Value gate(Value x, Value trunk, Value gate) {
        Stage stage = gate.stage();
        for (Value input : List.of(x, trunk)) {
            stage.use(input.buffer(), input.stage());
        }
        stage.follow((row, column, count, worker) -> session.kernels(worker)
                .gate(
                        x.buffer().run(row, column, worker),
                        trunk.buffer().run(row, column, worker),
                        gate.buffer().run(row, column, worker),
                        count * x.map().patchLength()));
        return new Value(x.buffer(), stage);
    }
}
