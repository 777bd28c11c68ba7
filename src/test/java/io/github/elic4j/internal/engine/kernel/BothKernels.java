package io.github.elic4j.internal.engine.kernel;

import java.util.function.Function;

/** Lets tests in other packages pick the kernels. */
public final class BothKernels {
    public static final Function<Arena, Kernels> PORTABLE = PortableKernels::new;
    public static final Function<Arena, Kernels> VECTOR = VectorKernels::new;

    private BothKernels() {}
}
