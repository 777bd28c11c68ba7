package io.github.elic4j.internal.engine.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What this JVM can run quickly, found out once. It decides speed only, never a result. */
public final class Jvm {
    public static final String VECTOR_MODULE = "jdk.incubator.vector";

    static final boolean HAS_FMA = !"false".equals(option("UseFMA"));

    private static final Function<Arena, Kernels> KERNELS = chooseKernels();

    private Jvm() {}

    /** Kernels for one thread, with their scratch in this arena. */
    public static Kernels newKernels(Arena arena) {
        return KERNELS.apply(arena);
    }

    /** The size of G1's regions, or 0 under another collector. */
    static int regionBytes() {
        String bytes = option("G1HeapRegionSize");
        return bytes == null ? 0 : (int) Math.min(Long.parseLong(bytes), 32 << 20);
    }

    static int arrayHeaderBytes() {
        return "true".equals(option("UseCompactObjectHeaders")) ? 12 : 16;
    }

    /** They hold no state. Only an encoder asks, so a decoder never has them compiled. */
    public static Butterflies butterflies() {
        return newKernels(new Arena(0)) instanceof PortableKernels
                ? Butterflies::portableStep
                : new VectorButterflies();
    }

    private static Function<Arena, Kernels> chooseKernels() {
        Optional<Module> vectors = ModuleLayer.boot().findModule(VECTOR_MODULE);
        if (vectors.isEmpty()) {
            return portable("start Java with --add-modules jdk.incubator.vector for about twice the speed");
        }
        String obstacle = obstacleToVectors(Jvm::option);
        if (obstacle != null) {
            return portable(obstacle);
        }
        Jvm.class.getModule().addReads(vectors.get());
        // Loading that class without the module would fail, so nothing may name it before this line.
        return VectorKernels.LANES >= 4 ? VectorKernels::new : portable("this processor's vectors are too narrow");
    }

    /**
     * Only HotSpot's C2 compiler turns the Vector API into vector instructions that we can count on. Anywhere else each vector
     * may be an object on the heap, which is several times slower than plain loops.
     *
     * @param options gives the value of a HotSpot option, or null if this JVM has no such option
     * @return null if nothing stands in the way
     */
    static @Nullable String obstacleToVectors(Function<String, @Nullable String> options) {
        if (options.apply("TieredCompilation") == null) {
            return "this JVM is not HotSpot, or does not say";
        } else if ("true".equals(options.apply("UseJVMCICompiler"))) {
            return "the Vector API is slow under the Graal compiler";
        } else if ("false".equals(options.apply("UseFMA"))) {
            return "this processor has no fused multiply-add, so it is emulated";
        }
        boolean stopsEarly =
                "true".equals(options.apply("TieredCompilation")) && !"4".equals(options.apply("TieredStopAtLevel"));
        if (stopsEarly
                || "false".equals(options.apply("UseCompiler"))
                || "quick-only".equals(options.apply("CompilationMode"))) {
            return "the Vector API is slow without the optimising compiler";
        }
        return null;
    }

    private static Function<Arena, Kernels> portable(String reason) {
        LoggerFactory.getLogger(Jvm.class).info("elic4j uses its portable kernels: {}", reason);
        return PortableKernels::new;
    }

    private static @Nullable String option(String name) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return null;
        }
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return vm == null ? null : vm.getVMOption(name).getValue();
        } catch (IllegalArgumentException noSuchOption) {
            return null;
        }
    }
}
