package io.github.elic4j.internal.training.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.ops.SDMath;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * A SameDiff graph of fixed shapes, with its backward pass.
 *
 * <p>The backward operations join the same graph in one reverse sweep. {@code SameDiff.createGradFunction} takes no
 * gradient rule from outside, and {@link #lowerBound} needs one; so do broadcasts and ReLU, whose own rules are 6 to
 * 25 times slower than the operations that stand for them here. Only what ND4J 1.0.0-M1.1 and M2.1 share is used.
 */
public final class Graph {
    private static final int CHANNELS = 3;

    /** @param backward from the output's gradient to those of the inputs */
    private record Step(Value output, List<Value> inputs, Function<SDVariable, List<SDVariable>> backward) {}

    final SameDiff sd = SameDiff.create();
    private final SDMath math = sd.math();
    private final List<Step> tape = new ArrayList<>();
    private final Map<String, INDArray> bound = new HashMap<>();
    private final List<INDArray> constants = new ArrayList<>();
    private final Map<String, Value> filled = new HashMap<>();

    /** Reads an array that stays the caller's, and may change between runs. */
    public Value bind(INDArray array, boolean trained) {
        SDVariable variable = sd.placeHolder("input" + bound.size(), array.dataType(), array.shape());
        bound.put(variable.name(), array);
        return new Value(variable, array.shape(), trained);
    }

    public Value constant(float[] values, long... shape) {
        INDArray array = NdArrays.of(values, shape);
        constants.add(array);
        return bind(array, false);
    }

    SDVariable indices(int[] values) {
        INDArray array = Nd4j.createFromArray(values);
        constants.add(array);
        return bind(array, false).variable();
    }

    public Value filled(double value, long... shape) {
        return filled.computeIfAbsent(value + Arrays.toString(shape), key -> {
            float[] values = new float[(int) Arrays.stream(shape).reduce(1, Math::multiplyExact)];
            Arrays.fill(values, (float) value);
            return constant(values, shape);
        });
    }

    // In the four binary operations, b has a's rank and may be 1 along any dimension.

    public Value add(Value a, Value b) {
        return step(math.add(a.variable(), b.variable()), a.shape(), g -> List.of(g, gather(g, a, b)), a, b);
    }

    public Value sub(Value a, Value b) {
        return step(
                math.sub(a.variable(), b.variable()),
                a.shape(),
                g -> List.of(g, gather(g, a, b).neg()),
                a,
                b);
    }

    public Value mul(Value a, Value b) {
        return step(
                math.mul(a.variable(), b.variable()),
                a.shape(),
                g -> List.of(g.mul(b.variable()), gather(g.mul(a.variable()), a, b)),
                a,
                b);
    }

    public Value div(Value a, Value b) {
        SDVariable quotient = math.div(a.variable(), b.variable());
        return step(
                quotient,
                a.shape(),
                g -> {
                    SDVariable ofA = g.div(b.variable());
                    return List.of(ofA, gather(ofA.mul(quotient), a, b).neg());
                },
                a,
                b);
    }

    /** Sums a gradient over the dimensions along which {@code part} was broadcast. */
    private SDVariable gather(SDVariable gradient, Value whole, Value part) {
        int[] spread = IntStream.range(0, whole.shape().length)
                .filter(d -> whole.size(d) != part.size(d))
                .toArray();
        if (spread.length == 0) {
            return gradient;
        }
        if (spread[spread.length - 1] == spread.length - 1) {
            return sumOfRows(gradient, whole.length() / part.length(), part.shape());
        }
        return sd.sum(gradient, true, spread);
    }

    /** As a product with a row of ones, which is many times quicker than ND4J's own sum over a leading dimension. */
    SDVariable sumOfRows(SDVariable matrix, long rows, long... shapeOfRow) {
        long columns = Arrays.stream(shapeOfRow).reduce(1, Math::multiplyExact);
        return sd.reshape(sd.mmul(filled(1, 1, rows).variable(), sd.reshape(matrix, rows, columns)), shapeOfRow);
    }

    public Value add(Value x, double term) {
        return unary(math.add(x.variable(), term), x, g -> g);
    }

    public Value mul(Value x, double factor) {
        return unary(math.mul(x.variable(), factor), x, g -> g.mul(factor));
    }

    public Value relu(Value x) {
        SDVariable y = sd.nn().relu(x.variable(), 0);
        return unary(y, x, g -> g.mul(math.sign(y)));
    }

    public Value sigmoid(Value x) {
        SDVariable y = sd.nn().sigmoid(x.variable());
        return unary(y, x, g -> g.mul(y.sub(y.mul(y))));
    }

    /** In a form that cannot overflow, as ND4J's does. */
    public Value softplus(Value x) {
        SDVariable v = x.variable();
        SDVariable y = sd.nn().relu(v, 0).add(sd.nn().softplus(math.abs(v).neg()));
        return unary(y, x, g -> g.mul(sd.nn().sigmoid(v)));
    }

    public Value tanh(Value x) {
        return builtIn(math.tanh(x.variable()), x.shape(), x);
    }

    public Value exp(Value x) {
        return builtIn(math.exp(x.variable()), x.shape(), x);
    }

    /** Of positive values. */
    public Value pow(Value x, double exponent) {
        SDVariable y = math.pow(x.variable(), exponent);
        return unary(y, x, g -> g.mul(y).div(x.variable()).mul(exponent));
    }

    public Value square(Value x) {
        SDVariable v = x.variable();
        return unary(v.mul(v), x, g -> g.mul(v).mul(2));
    }

    /** Passes a gradient only between the two bounds. */
    public Value clamp(Value x, double lowest, double highest) {
        return sub(atLeast(x, lowest), relu(add(x, -highest)));
    }

    /** Passes a gradient only above the bound. */
    public Value atLeast(Value x, double bound) {
        return add(relu(add(x, -bound)), bound);
    }

    public Value log(Value x) {
        return unary(math.log(x.variable()), x, g -> g.div(x.variable()));
    }

    public Value abs(Value x) {
        return builtIn(math.abs(x.variable()), x.shape(), x);
    }

    public Value erfc(Value x) {
        SDVariable v = x.variable();
        return unary(math.erfc(v), x, g -> g.mul(math.exp(v.mul(v).neg())).mul(-2 / Math.sqrt(Math.PI)));
    }

    /** Passes no gradient. */
    public Value round(Value x) {
        return new Value(math.round(x.variable()), x.shape(), false);
    }

    /** 1 where x is positive, else 0. Passes no gradient. */
    public Value isPositive(Value x) {
        return new Value(math.step(x.variable(), 0), x.shape(), false);
    }

    /** max(x, bound). Below the bound a gradient still passes if it would raise x. */
    public Value lowerBound(Value x, double bound) {
        SDVariable shortfall = sd.nn().relu(math.rsub(x.variable(), bound), 0);
        SDVariable y = math.max(x.variable(), filled(bound, 1).variable());
        return unary(y, x, g -> g.sub(sd.nn().relu(g, 0).mul(math.sign(shortfall))));
    }

    /** Keeps the rank. */
    public Value sum(Value x, int... dimensions) {
        long[] shape = x.shape();
        Arrays.stream(dimensions).forEach(d -> shape[d] = 1);
        return step(
                sd.sum(x.variable(), true, dimensions),
                shape,
                g -> List.of(filled(1, x.shape()).variable().mul(g)),
                x);
    }

    /** Of each crop's map. Rows are summed first, since one long sum of floats loses its fourth digit. */
    public Value total(Value map) {
        return sum(sum(map, 2, CHANNELS), 1);
    }

    public Value matmul(Value a, Value b) {
        SDVariable left = a.variable();
        SDVariable right = b.variable();
        return step(
                sd.mmul(left, right),
                new long[] {a.size(0), b.size(1)},
                g -> List.of(sd.mmul(g, right, false, true, false), sd.mmul(left, g, true, false, false)),
                a,
                b);
    }

    public Value reshape(Value x, long... shape) {
        return step(sd.reshape(x.variable(), shape), shape, g -> List.of(sd.reshape(g, x.shape())), x);
    }

    /** Dimension i of the result is dimension {@code order[i]} of x. */
    public Value permute(Value x, int... order) {
        return builtIn(
                sd.permute(x.variable(), order),
                Arrays.stream(order).mapToLong(x::size).toArray(),
                x);
    }

    public Value channels(Value map, int start, int count) {
        return slice(map, new int[] {0, 0, 0, start}, map.size(0), map.size(1), map.size(2), count);
    }

    public Value slice(Value x, int[] begin, int... size) {
        long[] shape = Arrays.stream(size).asLongStream().toArray();
        return step(sd.slice(x.variable(), begin, size), shape, g -> List.of(padded(g, shape, begin, x)), x);
    }

    /** A slice back in its place, among zeros. ND4J's own rule for that makes a GPU stop and report. */
    private SDVariable padded(SDVariable slice, long[] size, int[] begin, Value whole) {
        long[] shape = size.clone();
        for (int d = shape.length - 1; d >= 0; d--) {
            long[] margins = {begin[d], whole.size(d) - begin[d] - size[d]};
            List<SDVariable> parts = new ArrayList<>(List.of(slice));
            for (int side = 0; side < margins.length; side++) {
                shape[d] = margins[side];
                if (shape[d] > 0) {
                    parts.add(side * parts.size(), filled(0, shape.clone()).variable());
                }
            }
            shape[d] = whole.size(d);
            slice = parts.size() == 1 ? slice : sd.concat(d, parts.toArray(SDVariable[]::new));
        }
        return slice;
    }

    /** Joins feature maps along their channels. */
    public Value concat(List<Value> maps) {
        if (maps.size() == 1) {
            return maps.get(0);
        }
        Value[] parts = maps.toArray(Value[]::new);
        long[] shape = parts[0].shape();
        shape[CHANNELS] = maps.stream().mapToLong(map -> map.size(CHANNELS)).sum();
        SDVariable joined =
                sd.concat(CHANNELS, maps.stream().map(Value::variable).toArray(SDVariable[]::new));
        Function<SDVariable, List<SDVariable>> split = g -> {
            List<SDVariable> gradients = new ArrayList<>();
            int start = 0;
            for (Value part : parts) {
                gradients.add(channels(new Value(g, shape, false), start, part.size(CHANNELS))
                        .variable());
                start += part.size(CHANNELS);
            }
            return gradients;
        };
        return step(joined, shape, split, parts);
    }

    /** An operation that keeps SameDiff's own gradient rule. */
    Value builtIn(SDVariable output, long[] shape, Value... inputs) {
        return step(output, shape, g -> sd.getVariableOutputOp(output.name()).doDiff(List.of(g)), inputs);
    }

    private Value unary(SDVariable output, Value x, UnaryOperator<SDVariable> backward) {
        return step(output, x.shape(), g -> List.of(backward.apply(g)), x);
    }

    Value step(SDVariable output, long[] shape, Function<SDVariable, List<SDVariable>> backward, Value... inputs) {
        Value value = new Value(output, shape, Arrays.stream(inputs).anyMatch(Value::passesGradient));
        if (value.passesGradient()) {
            tape.add(new Step(value, List.of(inputs), backward));
        }
        return value;
    }

    /** Adds the backward pass, and returns the gradient of the sum of {@code loss} for each value that it reaches. */
    public Map<Value, Value> gradients(Value loss) {
        Map<Value, Value> gradients = new HashMap<>(Map.of(loss, filled(1, loss.shape())));
        for (int i = tape.size() - 1; i >= 0; i--) {
            Step step = tape.get(i);
            Value ofOutput = gradients.get(step.output());
            if (ofOutput != null) {
                List<SDVariable> ofInputs = step.backward().apply(ofOutput.variable());
                for (int j = 0; j < step.inputs().size(); j++) {
                    Value input = step.inputs().get(j);
                    if (input.passesGradient()) {
                        gradients.merge(input, new Value(ofInputs.get(j), input.shape(), false), this::add);
                    }
                }
            }
        }
        return gradients;
    }

    /** The program takes over the graph's constants, so a graph is compiled once. */
    public Program compile(Collection<Value> outputs, Map<Value, INDArray> destinations) {
        return new Program(sd, bound, constants, outputs, destinations);
    }
}
