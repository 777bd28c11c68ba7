package io.github.elic4j.engine;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** What this JVM can run quickly, found out once. It decides speed only, never a result. */
final class Jvm {
    static final boolean HAS_FMA = option("UseFMA", "true").equals("true");
    static final Function<Memory, Kernels> KERNELS = chooseKernels();

    private Jvm() {}

    private static Function<Memory, Kernels> chooseKernels() {
        Optional<Module> vectors = ModuleLayer.boot().findModule("jdk.incubator.vector");
        if (vectors.isEmpty()) {
            return portable("start Java with --add-modules jdk.incubator.vector for more than twice the speed");
        } else if (!HAS_FMA) {
            return portable("this processor has no fused multiply-add, so it is emulated");
        } else if (!option("TieredStopAtLevel", "4").equals("4")
                && option("TieredCompilation", "").equals("true")) {
            return portable("the Vector API is slow without the optimising compiler");
        }
        Jvm.class.getModule().addReads(vectors.get());
        // Loading that class without the module would fail, so nothing may name it before this line.
        return VectorKernels.LANES >= 4 ? VectorKernels::new : portable("this processor's vectors are too narrow");
    }

    private static Function<Memory, Kernels> portable(String reason) {
        LoggerFactory.getLogger(Jvm.class).info("elic4j uses its portable kernels: {}", reason);
        return PortableKernels::new;
    }

    private static String option(String name, String otherwise) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return otherwise;
        }
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return vm == null ? otherwise : vm.getVMOption(name).getValue();
        } catch (IllegalArgumentException notHotSpot) {
            return otherwise;
        }
    }
}
