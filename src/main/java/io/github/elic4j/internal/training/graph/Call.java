package io.github.elic4j.internal.training.graph;

import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.factory.Nd4j;

/** An ND4J operation bound once to its arrays, so that running it allocates nothing. */
public record Call(DifferentialFunction operation, OpContext context) {
    public static Call reading(DifferentialFunction operation, INDArray... inputs) {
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
