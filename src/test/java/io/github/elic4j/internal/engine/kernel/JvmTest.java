package io.github.elic4j.internal.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.elic4j.testing.Jvms;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both kernels give the same bits, so no other test would notice if the slow ones were always chosen. */
class JvmTest {
    @ParameterizedTest
    @CsvSource({
        "'', PortableKernels",
        Jvms.VECTORS + ", VectorKernels",
        Jvms.VECTORS + " -XX:-TieredCompilation, VectorKernels",
        Jvms.VECTORS + " -XX:MaxVectorSize=16, VectorKernels",
        Jvms.VECTORS + " -XX:MaxVectorSize=8, PortableKernels",
        Jvms.VECTORS + " -XX:-UseFMA, PortableKernels",
        Jvms.VECTORS + " -XX:TieredStopAtLevel=1, PortableKernels",
        Jvms.VECTORS + " -XX:CompilationMode=quick-only, PortableKernels",
        Jvms.VECTORS + " -Xint, PortableKernels"
    })
    void theFlagsChooseTheKernels(String flags, String kernels) throws Exception {
        assumeTrue(Jvm.HAS_FMA, "this processor has no fused multiply-add");
        assertThat(Jvms.run(flags, JvmTest.class)).isEqualTo(kernels);
    }

    public static void main(String[] args) {
        System.out.println(Jvm.newKernels(new Arena(0)).getClass().getSimpleName());
    }

    @Test
    void graalAndOtherJvmsGetThePortableKernels() {
        Map<String, String> options =
                new HashMap<>(Map.of("TieredCompilation", "true", "TieredStopAtLevel", "4", "UseFMA", "true"));
        assertThat(Jvm.obstacleToVectors(options::get)).isNull();
        options.put("UseJVMCICompiler", "true");
        assertThat(Jvm.obstacleToVectors(options::get)).contains("Graal");
        assertThat(Jvm.obstacleToVectors(name -> null)).contains("not HotSpot");
    }
}
