package io.github.elic4j.internal.training.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.internal.SameDiffOp;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.Mmul;
import org.nd4j.linalg.api.ops.impl.shape.Reshape;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;

/**
 * The operations of a SameDiff graph that some outputs need, in order, each bound to its arrays.
 *
 * <p>SameDiff's own session schedules and allocates afresh at each run, and leaves freeing to the garbage collector.
 * Our shapes never change, so this is done once: an array is used again after its last reader, a reshape is only a view, and memory is flat.
 */
public final class Program implements AutoCloseable {
    private final List<Call> calls = new ArrayList<>();
    private final Map<String, INDArray> arrays;
    private final List<INDArray> owned;

    /** The output of each reshape, and the variable whose memory it shares. */
    private final Map<String, String> sharesWith = new HashMap<>();

    /** @param destinations arrays of the caller's that some values must end up in */
    Program(
            SameDiff graph,
            Map<String, INDArray> bound,
            List<INDArray> constants,
            Collection<Value> outputs,
            Map<Value, INDArray> destinations) {
        arrays = new HashMap<>(bound);
        owned = new ArrayList<>(constants);
        Set<String> kept = new HashSet<>();
        outputs.forEach(output -> kept.add(output.variable().name()));
        destinations.keySet().forEach(output -> kept.add(output.variable().name()));
        List<SameDiffOp> operations = needed(graph, kept);

        Map<String, SameDiffOp> lastUse = new HashMap<>();
        for (SameDiffOp operation : operations) {
            if (operation.getOp() instanceof Reshape) {
                sharesWith.put(
                        operation.getOutputsOfOp().get(0),
                        memoryOf(operation.getInputsToOp().get(0)));
            } else {
                operation.getOutputsOfOp().forEach(name -> lastUse.put(name, operation));
            }
            operation.getInputsToOp().forEach(name -> lastUse.replace(memoryOf(name), operation));
        }

        // An operation writes straight into a destination, unless its result is wanted in two.
        Map<String, INDArray> given = new HashMap<>();
        Map<Value, INDArray> copied = new LinkedHashMap<>();
        destinations.forEach((value, destination) -> {
            String memory = memoryOf(value.variable().name());
            if (!lastUse.containsKey(memory) || given.putIfAbsent(memory, destination) != null) {
                copied.put(value, destination);
            }
        });
        kept.forEach(name -> lastUse.remove(memoryOf(name)));

        Map<Long, Deque<INDArray>> spare = new HashMap<>();
        for (SameDiffOp operation : operations) {
            bind(graph, operation, given, spare);
            for (List<String> names : List.of(operation.getInputsToOp(), operation.getOutputsOfOp())) {
                for (String name : names) {
                    if (lastUse.get(memoryOf(name)) == operation) {
                        lastUse.remove(memoryOf(name));
                        shelf(spare, array(name).length()).push(array(name));
                    }
                }
            }
        }
        copied.forEach((value, destination) ->
                calls.add(Call.named("identity", array(value)).writing(destination)));
    }

    private String memoryOf(String variable) {
        return sharesWith.getOrDefault(variable, variable);
    }

    /** SameDiff keeps operations in the order of their making, which is an order to run them in. */
    private static List<SameDiffOp> needed(SameDiff graph, Set<String> outputs) {
        List<SameDiffOp> all = new ArrayList<>(graph.getOps().values());
        Collections.reverse(all);
        Set<String> wanted = new HashSet<>(outputs);
        List<SameDiffOp> needed = new ArrayList<>();
        for (SameDiffOp operation : all) {
            if (operation.getOutputsOfOp().stream().anyMatch(wanted::contains)) {
                needed.add(operation);
                wanted.addAll(operation.getInputsToOp());
            }
        }
        Collections.reverse(needed);
        return needed;
    }

    private void bind(
            SameDiff graph, SameDiffOp operation, Map<String, INDArray> given, Map<Long, Deque<INDArray>> spare) {
        INDArray[] inputs = operation.getInputsToOp().stream()
                .map(name -> arrays.computeIfAbsent(name, graph::getArrForVarName))
                .toArray(INDArray[]::new);
        Call call = Call.reading(operation.getOp(), inputs);
        List<LongShapeDescriptor> shapes = operation.getOp().calculateOutputShape(call.context());
        if (operation.getOp() instanceof Reshape) {
            arrays.put(
                    operation.getOutputsOfOp().get(0),
                    NdArrays.view(inputs[0], 0, shapes.get(0).getShape()));
            return;
        }
        INDArray[] outputs = new INDArray[shapes.size()];
        for (int i = 0; i < outputs.length; i++) {
            long[] shape = shapes.get(i).getShape();
            String name = operation.getOutputsOfOp().get(i);
            outputs[i] = NdArrays.view(given.containsKey(name) ? given.get(name) : take(spare, shape), 0, shape);
            arrays.put(name, outputs[i]);
        }
        calls.add(
                operation.getOp() instanceof Mmul product && outputs[0].rank() == 2
                        ? Call.product(
                                inputs[0],
                                product.getIArgument(0) != 0,
                                inputs[1],
                                product.getIArgument(1) != 0,
                                outputs[0])
                        : call.writing(outputs));
    }

    /** The array of this length that was freed last, and so may still be in cache. */
    private INDArray take(Map<Long, Deque<INDArray>> spare, long[] shape) {
        Deque<INDArray> shelf = shelf(spare, Arrays.stream(shape).reduce(1, Math::multiplyExact));
        if (shelf.isEmpty()) {
            shelf.push(NdArrays.zeros(shape));
            owned.add(shelf.getFirst());
        }
        return shelf.pop();
    }

    private static Deque<INDArray> shelf(Map<Long, Deque<INDArray>> spare, long length) {
        return spare.computeIfAbsent(length, key -> new ArrayDeque<>());
    }

    public void run() {
        calls.forEach(Call::run);
    }

    /** Where each run leaves one of the outputs. */
    public INDArray array(Value output) {
        return array(output.variable().name());
    }

    private INDArray array(String name) {
        return Objects.requireNonNull(arrays.get(name), name);
    }

    @Override
    public void close() {
        owned.forEach(INDArray::close);
    }
}
