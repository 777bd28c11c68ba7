package io.github.elic4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.files.Picture;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.testing.Jvms;
import io.github.elic4j.testing.Samples;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Each program gets a small heap of its own, in which running out of memory ends the JVM. */
class ServerLoadTest {
    private static String run(int megabytes, Class<?> program) throws Exception {
        return Jvms.run(Jvms.VECTORS + " -XX:+ExitOnOutOfMemoryError -Xmx" + megabytes + "m", program);
    }

    @Test
    void manyCallsAtOnceAllSucceed() throws Exception {
        assertThat(run(256, Crowd.class)).isEqualTo("32 sound");
    }

    /** Together these need several times the heap. */
    static final class Crowd {
        public static void main(String[] args) throws Exception {
            ElicCodec codec = ElicCodec.defaults();
            ByteArrayOutputStream png = new ByteArrayOutputStream();
            Picture.of(Samples.photo(640, 400)).write(PictureFormat.PNG, png);
            byte[] upload = png.toByteArray();
            byte[] stored = ElicFiles.encode(codec, upload, EncodeOptions.defaults());
            byte[] served = ElicFiles.decode(codec, stored, PictureFormat.JPEG, DecodeOptions.defaults());
            List<Callable<Boolean>> requests = new ArrayList<>();
            for (int i = 0; i < 16; i++) {
                requests.add(() -> Arrays.equals(stored, ElicFiles.encode(codec, upload, EncodeOptions.defaults())));
                requests.add(() -> Arrays.equals(
                        served, ElicFiles.decode(codec, stored, PictureFormat.JPEG, DecodeOptions.defaults())));
            }
            ExecutorService threads = Executors.newCachedThreadPool();
            List<Future<Boolean>> answers = threads.invokeAll(requests);
            threads.shutdown();
            int sound = 0;
            for (Future<Boolean> answer : answers) {
                sound += answer.get() ? 1 : 0;
            }
            System.out.println(sound + " sound");
        }
    }

    @Test
    void aVeryWidePictureNeedsLittleMemory() throws Exception {
        assertThat(run(256, Wide.class)).isEqualTo("sound");
    }

    static final class Wide {
        public static void main(String[] args) throws IOException {
            BufferedImage image = Samples.photo(60_000, 16);
            assertThat(Samples.worstBlock(image, Elic.decode(Elic.encode(image))))
                    .isGreaterThanOrEqualTo(Samples.floor(60));
            System.out.println("sound");
        }
    }

    @Test
    void aFileThatCanNeverFitIsRefusedBeforeTheHeapIsFull() throws Exception {
        assertThat(run(96, Oversized.class)).isEqualTo("sound");
    }

    static final class Oversized {
        public static void main(String[] args) throws IOException {
            ByteArrayOutputStream png = new ByteArrayOutputStream();
            ImageIO.write(new BufferedImage(7000, 1, BufferedImage.TYPE_3BYTE_BGR), "png", png);
            ByteBuffer tall = ByteBuffer.wrap(png.toByteArray()).putInt(20, 7000);
            CRC32 checksum = new CRC32();
            checksum.update(tall.array(), 12, 17);
            tall.putInt(29, (int) checksum.getValue());
            assertThatThrownBy(() -> Picture.read(tall.array(), Long.MAX_VALUE))
                    .hasMessageContaining("needs about 140 MB");

            Elic.setMemoryBudget(20 << 20);
            InputStream endless = new SequenceInputStream(new ByteArrayInputStream(tall.array()), new InputStream() {
                @Override
                public int read() {
                    return 0;
                }
            });
            assertThatThrownBy(() -> Picture.read(endless, Long.MAX_VALUE)).hasMessageContaining("budget of 20 MB");
            System.out.println("sound");
        }
    }

    @Test
    void aChosenBudgetRefusesWhatNeverFitsAndAWaitCanBeInterrupted() throws Exception {
        assertThat(run(512, Chosen.class)).isEqualTo("sound");
    }

    static final class Chosen {
        public static void main(String[] args) throws Exception {
            BufferedImage small = Samples.photo(64, 64);
            Elic.setMemoryBudget(150 << 20);
            assertThatThrownBy(() -> Elic.encode(new BufferedImage(3000, 1000, BufferedImage.TYPE_3BYTE_BGR)))
                    .isInstanceOfSatisfying(
                            ElicException.class, e -> assertThat(e.reason()).isEqualTo(ElicException.Reason.TOO_LARGE))
                    .hasMessageContaining("budget of 150 MB");

            FutureTask<byte[]> second = new FutureTask<>(() -> Elic.encode(small));
            Thread waiting = new Thread(second);
            Elic.encode(small, EncodeOptions.defaults().withProgress(fraction -> {
                if (fraction == 0) {
                    waiting.start();
                    while (waiting.isAlive() && !(LockSupport.getBlocker(waiting) instanceof Condition)) {
                        Thread.yield();
                    }
                    waiting.interrupt();
                    assertThatThrownBy(second::get).hasCauseInstanceOf(InterruptedIOException.class);
                }
            }));
            assertThat(second).isDone();

            Elic.setMemoryBudget(0);
            assertThat(Elic.memoryBudget()).isEqualTo(Runtime.getRuntime().maxMemory() / 2);
            System.out.println("sound");
        }
    }
}
