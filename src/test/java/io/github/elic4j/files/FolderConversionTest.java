package io.github.elic4j.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.internal.batch.CoreShare;
import io.github.elic4j.internal.batch.FileConversion;
import io.github.elic4j.internal.batch.ManifestSettings;
import io.github.elic4j.internal.batch.Strip;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.testing.Fixtures;
import io.github.elic4j.testing.Folders;
import io.github.elic4j.testing.Pictures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderConversionTest {
    private static final ElicCodec CODEC = ElicCodec.builder().threads(2).build();
    private static final FolderConversion ENCODE =
            FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.defaults()));

    @TempDir
    Path root;

    private Path in;
    private Path out;

    @BeforeEach
    void fillSources() throws IOException {
        in = Folders.mixed(root.resolve("in"));
        out = root.resolve("out");
    }

    @Test
    void convertsTheGoodAndNamesTheBad() throws IOException {
        Map<String, String> originals = Folders.contents(in);
        FolderSummary summary = ENCODE.run(in, out);

        assertThat(summary.failed())
                .extracting(entry -> entry.source() + ": " + entry.error())
                .containsExactly("cut.jpg: the JPEG file is truncated", "empty.png: the file is empty");
        assertThat(Folders.contents(out).keySet())
                .containsExactly(
                        "A.JPG.elic",
                        "a.png.elic",
                        "a~2.jpg.elic",
                        Manifest.FILE_NAME,
                        "notes.txt",
                        "trip/day 1: 50%/b.png.elic");
        for (Entry entry : summary.entries()) {
            if (entry.error() == null && !entry.kept()) {
                byte[] source = Files.readAllBytes(in.resolve(entry.source()));
                assertThat(out.resolve(entry.output()))
                        .hasSize(entry.outputBytes())
                        .hasBinaryContent(ElicFiles.encode(CODEC, source, EncodeOptions.defaults()));
            }
        }
        assertThat(Folders.contents(in)).isEqualTo(originals);
    }

    @Test
    void decodesToNamesThatDoNotCollide() throws IOException {
        ENCODE.run(in, out);
        Files.copy(out.resolve("a.png.elic"), out.resolve("a.ELIC"));
        Path back = root.resolve("back");
        FolderSummary summary = FolderConversion.of(
                        CODEC, Conversion.decoding(PictureFormat.PNG, DecodeOptions.defaults()))
                .run(out, back);
        assertThat(summary.failed()).isEmpty();
        assertThat(summary.entries())
                .extracting(Entry::output)
                .containsExactly("A.JPG.png", "a.png", "a~2.png", "a~2.jpg.png", "notes.txt", "trip/day 1: 50%/b.png");
        assertThat(Picture.read(back.resolve("a.png"), 1 << 20).image().getWidth())
                .isEqualTo(Folders.WIDTH);
    }

    @Test
    void aRunAfterAKillGivesTheSameFolder() throws IOException {
        ENCODE.run(in, root.resolve("straight"));
        ENCODE.run(in, out);
        // One file is recorded, one is half recorded, one is written but not recorded, and one is half written.
        List<String> lines = Files.readAllLines(out.resolve(Manifest.FILE_NAME));
        Files.writeString(
                out.resolve(Manifest.FILE_NAME),
                lines.get(1) + "\n" + lines.get(0).substring(0, 60));
        Files.move(out.resolve("trip/day 1: 50%/b.png.elic"), out.resolve("trip/day 1: 50%/.elic4j-1f.tmp"));

        assertThat(ENCODE.run(in, out).skipped()).isEqualTo(1);
        assertThat(Folders.contents(out)).isEqualTo(Folders.contents(root.resolve("straight")));
    }

    @Test
    void anInterruptedRunKeepsWhatItFinished() throws IOException {
        FolderConversion alone = FolderConversion.of(
                CODEC.toBuilder().threads(1).build(), Conversion.encoding(EncodeOptions.defaults()));
        assertThatThrownBy(() -> alone.withListener(
                                (entry, done) -> Thread.currentThread().interrupt())
                        .run(in, out))
                .isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(ENCODE.run(in, out).skipped()).isEqualTo(1);
    }

    @Test
    void aMissingOutputIsWrittenAgain() throws IOException {
        ENCODE.run(in, out);
        Map<String, String> finished = Folders.contents(out);
        Files.delete(out.resolve("a.png.elic"));
        assertThat(ENCODE.run(in, out).skipped()).isEqualTo(4);
        assertThat(Folders.contents(out)).isEqualTo(finished);
    }

    @Test
    void otherSettingsReplaceNothingUnlessForced() throws IOException {
        ENCODE.run(in, out);
        Map<String, String> finished = Folders.contents(out);
        Files.copy(in.resolve("a.png"), in.resolve("new.png"));
        FolderConversion smaller = FolderConversion.of(CODEC, Conversion.encoding(EncodeOptions.quality(5)));
        String model = "model=" + CODEC.model().hash();
        assertThatIOException()
                .isThrownBy(() -> smaller.run(in, out))
                .withMessageContainingAll(
                        "A.JPG.elic and 4 more made with \"" + model + "\"",
                        "asks for \"" + model + " quality=5\"",
                        "--force");
        assertThat(Folders.contents(out)).isEqualTo(finished);

        assertThat(smaller.withOverwrite(true).run(in, out).skipped()).isZero();
        assertThat(Files.size(out.resolve("a.png.elic")))
                .isLessThan(finished.get("a.png.elic").length());
    }

    @Test
    void aStrippedArchiveTakesNoFileThatIsStrippedLess() throws IOException {
        Conversion plain = Conversion.encoding(EncodeOptions.defaults());
        FolderConversion.of(CODEC, plain.withStripLocation(true)).run(in, out);
        Path later = Files.createDirectory(root.resolve("later"));
        Files.copy(Pictures.readable("camera.jpg"), later.resolve("camera.jpg"));
        assertThatIOException().isThrownBy(() -> ENCODE.run(later, out)).withMessageContaining("strip-location");
        assertThat(Folders.contents(out)).doesNotContainKeys("camera.jpg", "camera.jpg.elic");

        FolderConversion.of(CODEC, plain.withStrip(true)).run(later, out);
        assertThat(Elic.metadata(out.resolve("camera.jpg.elic")).exif()).isEmpty();
    }

    @Test
    void turningOneKindOfStrippingOffLeavesTheOther() {
        Conversion both =
                Conversion.encoding(EncodeOptions.defaults()).withStrip(true).withStripLocation(true);
        assertThat(both.withSrgb(true).inside.strip()).isEqualTo(Strip.ALL);
        assertThat(both.withStrip(false).inside.strip()).isEqualTo(Strip.LOCATION);
        assertThat(both.withStripLocation(false).inside.strip()).isEqualTo(Strip.ALL);
    }

    @Test
    void anotherEncoderOfTheSameDecoderIsAnotherSetting() throws IOException {
        Network bundled = BuiltIn.COMPACT.network();
        Map<String, Tensor> tensors = new HashMap<>(bundled.tensors());
        tensors.compute("g_a.0.bias", (name, bias) -> Tensor.of(new float[bias.size()], bias.shape()));
        ElicModel tuned = Fixtures.model(Network.of(tensors, bundled.settings()));
        FileConversion conversion = FileConversion.encoding(EncodeOptions.defaults());
        assertThat(tuned.hash()).isEqualTo(ElicModel.bundled().hash());
        assertThat(ManifestSettings.of(
                        conversion, CODEC.toBuilder().model(tuned).build()))
                .isNotEqualTo(ManifestSettings.of(
                        conversion,
                        CODEC.toBuilder().model(Fixtures.model(bundled)).build()));
    }

    @Test
    void anOutputOfAnotherPictureIsKeptUnlessForced() throws IOException {
        ENCODE.run(in, out);
        byte[] onlyCopy = Files.readAllBytes(out.resolve("a.png.elic"));
        Files.copy(in.resolve("a.jpg"), in.resolve("a.png"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(ENCODE.run(in, out).failed()).extracting(Entry::source).contains("a.png");
        assertThat(out.resolve("a.png.elic")).hasBinaryContent(onlyCopy);
        assertThat(ENCODE.withOverwrite(true).run(in, out).failed()).hasSize(2);
        assertThat(out.resolve("a.png.elic")).hasSameBinaryContentAs(out.resolve("a~2.jpg.elic"));
    }

    @Test
    void aPassingFailureDoesNotEraseWhatWasFinished() throws IOException {
        ENCODE.run(in, out);
        Map<String, String> finished = Folders.contents(out);
        byte[] whole = Files.readAllBytes(in.resolve("a.jpg"));
        Files.write(in.resolve("a.jpg"), Arrays.copyOf(whole, whole.length / 2));
        assertThat(ENCODE.run(in, out).failed()).hasSize(3);
        Files.write(in.resolve("a.jpg"), whole);
        assertThat(ENCODE.run(in, out).skipped()).isEqualTo(5);
        assertThat(Folders.contents(out)).isEqualTo(finished);
    }

    @Test
    void namesStayWhenSourcesComeAndGo() throws IOException {
        Path aside = Files.move(in.resolve("A.JPG"), root.resolve("aside"));
        ENCODE.run(in, out);
        Files.move(aside, in.resolve("A.JPG"));
        Files.delete(in.resolve("a.jpg"));
        ENCODE.run(in, out);
        assertThat(Folders.contents(out)).containsKeys("a.jpg.elic", "A~2.JPG.elic");
        assertThat(out.resolve(Manifest.FILE_NAME)).content().contains("\"a.jpg.elic\"");
    }

    @Test
    void neverWritesAmongTheOriginals() throws IOException {
        assertThatIOException().isThrownBy(() -> ENCODE.run(in, in)).withMessageContaining("input folder itself");

        Files.createDirectories(out);
        Files.createSymbolicLink(out.resolve("a.png.elic"), in.resolve("a.png"));
        Files.createSymbolicLink(out.resolve("trip"), in.resolve("trip"));
        Map<String, String> originals = Folders.contents(in);
        assertThat(ENCODE.withOverwrite(true).run(in, out).failed())
                .filteredOn(entry -> entry.error().endsWith("among the originals"))
                .extracting(Entry::source)
                .containsExactly("a.png", "trip/", "trip/day 1: 50%/", "trip/day 1: 50%/b.png");
        assertThat(Folders.contents(in)).isEqualTo(originals);
    }

    @Test
    void outputsInsideTheSourcesAndLinksUpwardAreNotWalked() throws IOException {
        Files.createSymbolicLink(in.resolve("trip/up"), in);
        ENCODE.run(in, in.resolve("elic"));
        assertThat(ENCODE.run(in, in.resolve("elic")).entries()).hasSize(7);
    }

    @Test
    void aSecondRunIntoTheSameFolderIsRefused() throws IOException {
        List<Double> fractions = new ArrayList<>();
        ENCODE.withListener((entry, done) -> {
                    fractions.add(done);
                    assertThatIOException()
                            .isThrownBy(() -> ENCODE.run(in, out))
                            .withMessageContaining("another conversion");
                })
                .run(in, out);
        assertThat(fractions).hasSize(7).isSorted().endsWith(1.0);
    }

    @Test
    void theSummaryNamesFilesThatGrew() {
        FolderSummary summary = new FolderSummary(
                List.of(
                        new Entry("a", "", 1000, 100, "", "", "", null, false, null),
                        new Entry("b", "", 200, 300, "", "", "", null, false, null)),
                1,
                0);
        assertThat(summary.lines(true))
                .containsExactly(
                        "b grew from 200 to 300 bytes",
                        "1 converted, 1 finished earlier, 0 failed",
                        "1,200 bytes became 400: 800 saved (66.7%)");
    }

    @Test
    void aPictureThatNeedsTheWholeHeapRunsAloneOnAllThreads() throws IOException {
        AtomicInteger busy = new AtomicInteger();
        int[] given = new int[40];
        List<CoreShare.Job> jobs = new ArrayList<>();
        for (int i = 0; i < given.length; i++) {
            int index = i;
            jobs.add(new CoreShare.Job() {
                @Override
                public long pixels() {
                    return index == 7 ? Runtime.getRuntime().maxMemory() : 100;
                }

                @Override
                public void run(int threads) {
                    given[index] = threads;
                    assertThat(busy.addAndGet(threads)).isLessThanOrEqualTo(3);
                    Thread.yield();
                    busy.addAndGet(-threads);
                }
            });
        }
        CoreShare.run(CODEC.toBuilder().threads(3).build(), jobs);
        assertThat(given[7]).isEqualTo(3);
        assertThat(Arrays.stream(given).sum()).isEqualTo(42);
    }
}
