package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Jvms;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElicCodecTest {
    private final ElicCodec codec = ElicCodec.builder().threads(2).build();

    @Test
    void eightThreadsShareOneCodec() throws Exception {
        ElicCodec alone = codec.toBuilder().threads(1).build();
        List<Callable<List<byte[]>>> calls = new ArrayList<>();
        List<List<byte[]>> expected = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            BufferedImage image = HardPictures.patched(Samples.photo(40 + 7 * i, 50), i);
            EncodeOptions options = EncodeOptions.quality(i % 4 * 33);
            calls.add(() -> roundTrip(codec, image, options));
            expected.add(roundTrip(alone, image, options));
        }
        ExecutorService pool = Executors.newFixedThreadPool(8);
        List<Future<List<byte[]>>> results = pool.invokeAll(calls);
        pool.shutdown();
        for (int i = 0; i < calls.size(); i++) {
            assertThat(results.get(i).get()).containsExactlyElementsOf(expected.get(i));
        }
    }

    private static List<byte[]> roundTrip(ElicCodec codec, BufferedImage image, EncodeOptions options)
            throws IOException {
        byte[] file = codec.encode(image, options);
        return List.of(file, Pictures.rgb(codec.decode(file)));
    }

    @Test
    void streamsStayOpenAndAreReadNoFurtherThanTheFile() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        codec.encode(Samples.photo(20, 30), EncodeOptions.defaults(), out);
        codec.encode(Samples.photo(1030, 4), EncodeOptions.defaults(), out);
        out.write(42);
        InputStream in = new ByteArrayInputStream(out.toByteArray()) {
            @Override
            public void close() {
                throw new AssertionError("closed");
            }
        };
        assertThat(codec.decode(in).getHeight()).isEqualTo(30);
        assertThat(codec.verify(in).width()).isEqualTo(1030);
        assertThat(in.read()).isEqualTo(42);
    }

    @Test
    void pathsGiveWhatBytesGive(@TempDir Path folder) throws IOException {
        BufferedImage image = Samples.photo(20, 30);
        Path file = folder.resolve("a.elic");
        codec.encode(image, EncodeOptions.defaults(), file);
        byte[] bytes = codec.encode(image);
        assertThat(file).hasBinaryContent(bytes);
        assertThat(Pictures.rgb(codec.decode(file))).isEqualTo(Pictures.rgb(codec.decode(bytes)));
        assertThat(codec.verify(file)).isEqualTo(Elic.info(file));
    }

    @Test
    void progressRisesToOneOnTheCallingThread() throws IOException {
        Thread caller = Thread.currentThread();
        List<Double> heard = new ArrayList<>();
        DoubleConsumer listener = fraction -> {
            assertThat(Thread.currentThread()).isSameAs(caller);
            heard.add(fraction);
        };
        byte[] file =
                codec.encode(Samples.photo(64, 1100), EncodeOptions.defaults().withProgress(listener));
        assertThat(heard)
                .isSorted()
                .doesNotHaveDuplicates()
                .startsWith(0.0)
                .endsWith(1.0)
                .hasSizeGreaterThan(3);
        heard.clear();
        codec.decode(file, DecodeOptions.defaults().withProgress(listener));
        assertThat(heard)
                .isSorted()
                .doesNotHaveDuplicates()
                .startsWith(0.0)
                .endsWith(1.0)
                .hasSizeGreaterThan(3);
    }

    @Test
    void aListenerCanEndTheCall() throws IOException {
        byte[] file = codec.encode(Samples.photo(64, 300));
        RuntimeException stop = new CancellationException();
        DecodeOptions options = DecodeOptions.defaults().withProgress(fraction -> {
            if (fraction > 0) {
                throw stop;
            }
        });
        assertThatThrownBy(() -> codec.decode(file, options)).isSameAs(stop);
    }

    @Test
    void aListenerMayThrowACheckedExceptionAsInKotlin() {
        Exception stop = new TimeoutException();
        EncodeOptions options = EncodeOptions.defaults().withProgress(fraction -> {
            if (fraction > 0) {
                Fixtures.throwUndeclared(stop);
            }
        });
        assertThatThrownBy(() -> codec.encode(Samples.photo(64, 300), options)).isSameAs(stop);
    }

    @Test
    void anInterruptedCallStopsAndLeavesTheCodecSound() throws IOException {
        BufferedImage image = Samples.photo(64, 1100);
        byte[] file = codec.encode(image);
        DoubleConsumer interrupt = fraction -> {
            if (fraction > 0) {
                Thread.currentThread().interrupt();
            }
        };
        try {
            assertThatThrownBy(
                            () -> codec.encode(image, EncodeOptions.defaults().withProgress(interrupt)))
                    .isInstanceOf(InterruptedIOException.class);
            assertThatThrownBy(() -> codec.decode(file)).isInstanceOf(InterruptedIOException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(codec.encode(image)).isEqualTo(file);
    }

    @Test
    void theApplicationsExecutorIsUsedAndCannotBlockACall() throws IOException {
        AtomicInteger offered = new AtomicInteger();
        ElicCodec starved = codec.toBuilder()
                .executor(neverRun -> offered.incrementAndGet())
                .build();
        BufferedImage image = Samples.photo(100, 100);
        assertThat(starved.encode(image)).isEqualTo(codec.encode(image));
        assertThat(offered).hasPositiveValue();
    }

    /** Each of these looks at the whole JVM, so it gets one that no other test has used. */
    @ParameterizedTest
    @ValueSource(classes = {WarmsUp.class, DecodesOften.class})
    void aJvmIsLeftAsItWas(Class<?> program) throws Exception {
        assertThat(Jvms.run(Jvms.VECTORS, program)).isEqualTo("sound");
    }

    /** Warming up ignores the pixel limit, and leaves only daemons. */
    static final class WarmsUp {
        public static void main(String[] args) throws IOException {
            ElicCodec.builder().threads(3).maxPixels(256).build().warmUp();
            assertThat(Thread.getAllStackTraces().keySet())
                    .anyMatch(thread -> thread.getName().startsWith("elic4j"))
                    .allMatch(thread -> thread.isDaemon() || thread == Thread.currentThread());
            System.out.println("sound");
        }
    }

    /** A thousand small decodes leave memory flat. */
    static final class DecodesOften {
        public static void main(String[] args) throws IOException {
            ElicCodec codec = ElicCodec.builder().threads(2).build();
            List<byte[]> files = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                files.add(codec.encode(
                        HardPictures.patched(Samples.photo(8 + i, 24 - i), i), EncodeOptions.quality(10 * i)));
            }
            long before = 0;
            for (int i = 0; i < 1100; i++) {
                codec.decode(files.get(i % files.size()));
                before = i == 99 ? liveBytes() : before;
            }
            assertThat(liveBytes() - before).isLessThan(1 << 20);
            System.out.println("sound");
        }

        private static long liveBytes() {
            System.gc();
            return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                    + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                            .mapToLong(BufferPoolMXBean::getMemoryUsed)
                            .sum();
        }
    }
}
