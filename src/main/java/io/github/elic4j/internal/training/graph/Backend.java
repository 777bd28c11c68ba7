package io.github.elic4j.internal.training.graph;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.runtime.OptionalDependency;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.Nd4jBackend;
import org.nd4j.nativeblas.NativeOpsHolder;

/** Starts ND4J, and says why if it cannot. */
public final class Backend {
    private static final String CUDA_NEEDS = "; ND4J 1.0.0-M2.1 needs an NVIDIA driver, CUDA 11's libraries and a card"
            + " of compute capability 3.7 to 8.x";

    private Backend() {}

    /** Call it on the thread that will train, since OpenMP's thread count is that thread's. Names the device. */
    public static String start(boolean cuda, int threads) throws ElicException {
        Class<?> backend = cuda
                ? OptionalDependency.require(
                        "org.nd4j.linalg.jcublas.JCublasBackend", "training on CUDA", "org.nd4j:nd4j-cuda-11.6")
                : OptionalDependency.require(
                        "org.nd4j.linalg.cpu.nativecpu.CpuBackend", "training", "org.nd4j:nd4j-native");
        try {
            return Started.describe(backend, cuda, threads);
        } catch (LinkageError | RuntimeException | ReflectiveOperationException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            String reason = Objects.toString(cause.getMessage(), cause.toString())
                    .lines()
                    .findFirst()
                    .orElse("");
            throw new ElicException(
                    Reason.UNSUPPORTED,
                    cuda
                            ? "no usable GPU: " + reason + CUDA_NEEDS
                            : "ND4J cannot start: " + reason + "; it needs nd4j-native, openblas and javacpp with this"
                                    + " platform's classifier",
                    e);
        }
    }

    static boolean isCuda() {
        return Started.isCuda();
    }

    /** Whether ND4J's own convolutions stop a card at every call, to fetch a number from it. */
    static boolean convolutionsStall() {
        return Started.isCuda() && !Started.wasBuiltWith("HAVE_CUDNN");
    }

    /** A class of its own, so that {@link Backend} loads without ND4J. */
    private static final class Started {
        static boolean isCuda() {
            return !Nd4j.getEnvironment().isCPU();
        }

        static boolean wasBuiltWith(String flag) {
            return Nd4j.getBackend().buildInfo().contains(flag);
        }

        static String describe(Class<?> backend, boolean cuda, int threads) throws ReflectiveOperationException {
            // ND4J asks this too, but then drops the cause and blames the class path.
            if (!((Nd4jBackend) backend.getConstructor().newInstance()).canRun()) {
                throw new IllegalStateException(backend.getSimpleName() + " cannot run here");
            }
            Properties facts = Nd4j.getExecutioner().getEnvironmentInformation();
            if (cuda != "CUDA".equals(facts.get("backend"))) {
                throw new IllegalStateException("ND4J chose its " + facts.get("backend") + " backend");
            }
            Nd4j.getEnvironment().setMaxMasterThreads(threads);
            NativeOpsHolder.getInstance().getDeviceNativeOps().setOmpNumThreads(threads);
            // A card for which the build holds no code fails only when a kernel runs.
            try (INDArray probe = NdArrays.zeros(2)) {
                if (NdArrays.read(probe.addi(1))[1] != 1) {
                    throw new IllegalStateException("the device does not run ND4J's kernels");
                }
            }
            if (facts.get("cuda.devicesInformation") instanceof List<?> devices
                    && devices.get(Nd4j.getAffinityManager().getDeviceForCurrentThread()) instanceof Map<?, ?> card) {
                return "ND4J on CUDA, " + card.get("cuda.deviceName")
                        + (wasBuiltWith("HAVE_CUDNN") ? ", with cuDNN" : "");
            }
            boolean oneDnn = wasBuiltWith("HAVE_ONEDNN");
            return "ND4J on the CPU, " + (oneDnn ? "with" : "without") + " oneDNN, " + threads
                    + (threads == 1 ? " thread" : " threads");
        }
    }
}
