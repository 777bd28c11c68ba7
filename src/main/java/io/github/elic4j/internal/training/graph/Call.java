package io.github.elic4j.internal.training.graph;

import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.factory.Nd4j;

/** An ND4J operation bound once to its arrays, so that running it allocates nothing. */
public record Call(DifferentialFunction operation, OpContext context) {
    /** One of ND4J's operations, by its name. */
    public static Call named(String operation, INDArray... inputs) {
        return reading(DynamicCustomOp.builder(operation).build(), inputs);
    }

    /** Writes a b, with either of the matrices transposed first. */
    public static Call product(INDArray a, boolean transposeA, INDArray b, boolean transposeB, INDArray result) {
        // cuBLAS writes column by column, and ND4J would copy any other result twice. bᵀ aᵀ by columns is a b by rows.
        return Backend.isCuda()
                ? matmul(b, !transposeB, a, !transposeA).writing(result.transpose())
                : matmul(a, transposeA, b, transposeB).writing(result);
    }

    private static Call matmul(INDArray a, boolean transposeA, INDArray b, boolean transposeB) {
        return reading(
                DynamicCustomOp.builder("matmul")
                        .addIntegerArguments(new int[] {transposeA ? 1 : 0, transposeB ? 1 : 0})
                        .build(),
                a,
                b);
    }

    static Call reading(DifferentialFunction operation, INDArray... inputs) {
        OpContext context = Nd4j.getExecutioner().buildContext();
        context.setInputArrays(inputs);
        if (operation instanceof CustomOp custom) {
            context.setIArguments(custom.iArgs());
            context.setTArguments(custom.tArgs());
            context.setBArguments(custom.bArgs());
        }
        return new Call(operation, context);
    }

    public Call writing(INDArray... outputs) {
        context.setOutputArrays(outputs);
        return this;
    }

    public void run() {
        if (operation instanceof CustomOp custom) {
            Nd4j.exec(custom, context);
        } else {
            Nd4j.exec((Op) operation, context);
        }
    }
}
