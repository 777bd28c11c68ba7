package io.github.elic4j.internal.training.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.internal.SameDiffOp;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;

/**
 * The operations of a SameDiff graph that some outputs need, in order, each bound to its arrays.
 *
 * <p>SameDiff's own session schedules and allocates afresh at each run, and leaves freeing to the garbage collector.
 * Our shapes never change, so this is done once: an array is used again after its last reader, and memory is flat.
 */
public final class Program implements AutoCloseable {
    private final List<Call> calls = new ArrayList<>();
    private final Map<String, INDArray> arrays;
    private final List<INDArray> owned;

    Program(SameDiff graph, Map<String, INDArray> bound, List<INDArray> constants, Collection<Value> outputs) {
        arrays = new HashMap<>(bound);
        owned = new ArrayList<>(constants);
        Set<String> kept = new HashSet<>();
        outputs.forEach(output -> kept.add(output.variable().name()));
        List<SameDiffOp> operations = needed(graph, kept);
        Map<String, SameDiffOp> lastUse = new HashMap<>();
        for (SameDiffOp operation : operations) {
            operation.getOutputsOfOp().forEach(name -> lastUse.put(name, operation));
            operation.getInputsToOp().forEach(name -> lastUse.replace(name, operation));
        }
        lastUse.keySet().removeAll(kept);
        Map<String, Deque<INDArray>> spare = new HashMap<>();
        for (SameDiffOp operation : operations) {
            calls.add(bind(graph, operation, spare));
            for (List<String> names : List.of(operation.getInputsToOp(), operation.getOutputsOfOp())) {
                for (String name : names) {
                    if (lastUse.get(name) == operation) {
                        lastUse.remove(name);
                        shelf(spare, array(name).shape()).push(array(name));
                    }
                }
            }
        }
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

    private Call bind(SameDiff graph, SameDiffOp operation, Map<String, Deque<INDArray>> spare) {
        INDArray[] inputs = operation.getInputsToOp().stream()
                .map(name -> arrays.computeIfAbsent(name, graph::getArrForVarName))
                .toArray(INDArray[]::new);
        Call call = Call.reading(operation.getOp(), inputs);
        List<LongShapeDescriptor> shapes = operation.getOp().calculateOutputShape(call.context());
        INDArray[] outputs = new INDArray[shapes.size()];
        for (int i = 0; i < outputs.length; i++) {
            long[] shape = shapes.get(i).getShape();
            Deque<INDArray> shelf = shelf(spare, shape);
            if (shelf.isEmpty()) {
                shelf.push(NdArrays.zeros(shape));
                owned.add(shelf.getFirst());
            }
            outputs[i] = shelf.pop();
            arrays.put(operation.getOutputsOfOp().get(i), outputs[i]);
        }
        return call.writing(outputs);
    }

    private static Deque<INDArray> shelf(Map<String, Deque<INDArray>> spare, long[] shape) {
        return spare.computeIfAbsent(Arrays.toString(shape), key -> new ArrayDeque<>());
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
