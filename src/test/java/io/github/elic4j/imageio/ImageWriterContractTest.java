package io.github.elic4j.imageio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.testing.Pictures;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.RenderedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.event.IIOWriteProgressListener;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import net.coobird.thumbnailator.Thumbnails;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageWriterContractTest {
    private static BufferedImage photo;

    @BeforeAll
    static void load() throws IOException {
        photo = Pictures.photo(70, 50, BufferedImage.TYPE_3BYTE_BGR);
    }

    private static ImageWriter writer(String format) {
        return ImageIO.getImageWritersByFormatName(format).next();
    }

    private static byte[] write(ImageWriter writer, IIOImage image, ImageWriteParam param) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, image, param);
        }
        return bytes.toByteArray();
    }

    private static byte[] write(RenderedImage image, ImageWriteParam param) throws IOException {
        return write(writer("elic"), new IIOImage(image, null, null), param);
    }

    static IntStream standardTypes() {
        return IntStream.rangeClosed(BufferedImage.TYPE_INT_RGB, BufferedImage.TYPE_BYTE_INDEXED);
    }

    @ParameterizedTest
    @MethodSource("standardTypes")
    void everyStandardTypeRoundTripsAndASubImageEqualsItsCopy(int type, @TempDir Path folder) throws IOException {
        BufferedImage part = Pictures.photo(70, 50, type).getSubimage(5, 3, 45, 33);
        BufferedImage copy = new BufferedImage(45, 33, type);
        copy.getRaster().setPixels(0, 0, 45, 33, part.getRaster().getPixels(0, 0, 45, 33, (int[]) null));
        File file = folder.resolve("a.elic").toFile();
        assertThat(ImageIO.write(part, "elic", file)).isTrue();
        assertThat(file).hasBinaryContent(Elic.encode(copy));

        BufferedImage shown = new BufferedImage(45, 33, BufferedImage.TYPE_INT_RGB);
        shown.createGraphics().drawImage(part, 0, 0, null);
        assertThat(Pictures.distance(ImageIO.read(file), shown))
                .isLessThan(type == BufferedImage.TYPE_BYTE_INDEXED ? 15 : 7);
    }

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_BYTE_GRAY, BufferedImage.TYPE_USHORT_GRAY, BufferedImage.TYPE_INT_RGB})
    void flatGreyStays128(int type) throws IOException {
        BufferedImage grey = new BufferedImage(100, 70, type);
        Graphics2D graphics = grey.createGraphics();
        graphics.setColor(new Color(128, 128, 128));
        graphics.fillRect(0, 0, 100, 70);
        BufferedImage back = Elic.decode(write(grey, null));
        assertThat(back.getRaster().getPixels(0, 0, 100, 70, (int[]) null)).containsOnly(128);
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_INT_ARGB,
                BufferedImage.TYPE_INT_ARGB_PRE,
                BufferedImage.TYPE_4BYTE_ABGR,
                BufferedImage.TYPE_4BYTE_ABGR_PRE
            })
    void alphaIsExact(int type) throws IOException {
        BufferedImage image = Pictures.photo(70, 50, type);
        int[] values = {0, 1, 128, 255};
        for (int i = 0; i < 70 * 50; i++) {
            image.setRGB(i % 70, i / 70, values[i / 9 % 4] << 24 | (image.getRGB(i % 70, i / 70) & 0xffffff));
        }
        BufferedImage back = Elic.decode(write(image, null));
        assertThat(back.getAlphaRaster().getPixels(0, 0, 70, 50, (int[]) null))
                .isEqualTo(
                        IntStream.range(0, 70 * 50).map(i -> values[i / 9 % 4]).toArray());
        assertThat(Pictures.distance(back, image)).isLessThan(7);
    }

    @Test
    void theJpegIdiomSetsTheQuality() throws IOException {
        for (String owner : new String[] {"elic", "jpeg"}) {
            ImageWriteParam param = writer(owner).getDefaultWriteParam();
            param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
            param.setCompressionQuality(0.3f);
            assertThat(write(photo, param)).isEqualTo(Elic.encode(photo, EncodeOptions.quality(30)));
            param.setCompressionMode(ImageWriteParam.MODE_DEFAULT);
            assertThat(write(photo, param)).isEqualTo(Elic.encode(photo));
        }
    }

    @Test
    void explicitModeAloneNamesNoQuality() throws IOException {
        ElicImageWriteParam param = new ElicImageWriteParam();
        param.setOptions(EncodeOptions.targetBytes(500));
        param.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        assertThat(param.getCompressionQuality()).isEqualTo(0.6f);
        assertThat(param.isCompressionLossless()).isFalse();
        assertThat(write(photo, param)).isEqualTo(Elic.encode(photo, EncodeOptions.targetBytes(500)));
    }

    static Stream<Consumer<ImageWriteParam>> settings() {
        return Stream.of(
                param -> param.setSourceRegion(new Rectangle(17, 9, 100, 20)),
                param -> param.setSourceSubsampling(3, 2, 2, 1),
                param -> param.setSourceBands(new int[] {2, 0, 1}));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("settings")
    void aParamDoesWhatItDoesToTheJdksPngWriter(Consumer<ImageWriteParam> setting) throws IOException {
        ImageWriteParam param = writer("png").getDefaultWriteParam();
        setting.accept(param);
        byte[] png = write(writer("png"), new IIOImage(photo, null, null), param);
        assertThat(write(photo, param)).isEqualTo(Elic.encode(ImageIO.read(new ByteArrayInputStream(png))));
    }

    @Test
    void writesOneBandAsGrey() throws IOException {
        ImageWriteParam param = new ElicImageWriteParam();
        param.setSourceBands(new int[] {1});
        BufferedImage green = new BufferedImage(70, 50, BufferedImage.TYPE_BYTE_GRAY);
        green.getRaster().setPixels(0, 0, 70, 50, photo.getRaster().getSamples(0, 0, 70, 50, 1, (int[]) null));
        assertThat(write(photo, param)).isEqualTo(Elic.encode(green));
    }

    @Test
    void writesARenderedImageThatIsNotBuffered() throws IOException {
        RenderedImage rendered = (RenderedImage) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RenderedImage.class},
                (self, method, args) -> method.invoke(photo, args));
        assertThat(write(rendered, null)).isEqualTo(Elic.encode(photo));
    }

    @Test
    void exifAndXmpPassFromReaderToWriterButAnAppliedProfileDoesNot() throws IOException {
        byte[] first = ElicFiles.encode(
                ElicCodec.defaults(), Files.readAllBytes(Pictures.readable("camera.jpg")), EncodeOptions.defaults());
        ImageReader reader = ImageIO.getImageReadersBySuffix("elic").next();
        reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(first)));
        Metadata second = Elic.metadata(write(writer("elic"), reader.readAll(0, null), null));
        assertThat(second.exif()).isPresent();
        assertThat(second).isEqualTo(Elic.metadata(first).withIccProfile(null));
    }

    @Test
    void reportsProgressAndAnAbortWritesNothing() throws IOException {
        ImageWriter writer = writer("elic");
        Events events = new Events(writer::abort);
        writer.addIIOWriteProgressListener(events.as(IIOWriteProgressListener.class));
        assertThat(write(writer, new IIOImage(photo, null, null), null)).isEmpty();
        assertThat(events.names).containsExactly("imageStarted", "writeAborted");

        writer.removeAllIIOWriteProgressListeners();
        events = new Events(() -> {});
        writer.addIIOWriteProgressListener(events.as(IIOWriteProgressListener.class));
        assertThat(write(writer, new IIOImage(photo, null, null), null)).isEqualTo(Elic.encode(photo));
        assertThat(events.names).containsExactly("imageStarted", "imageComplete");
        assertThat(events.percentages).isSorted().endsWith(100f);
    }

    @Test
    void misuseThrowsWhatImageIoSpecifies() {
        assertThatIllegalStateException().isThrownBy(() -> writer("elic").write(photo));
        assertThatIllegalArgumentException().isThrownBy(() -> write(writer("elic"), null, null));
        assertThatThrownBy(() -> write(writer("elic"), new IIOImage(photo.getRaster(), null, null), null))
                .isInstanceOf(UnsupportedOperationException.class);
        ElicImageWriteParam strict = new ElicImageWriteParam();
        strict.setCodec(ElicCodec.builder().maxPixels(1000).build());
        assertThatThrownBy(() -> write(photo, strict)).hasMessageContaining("limit");
    }

    @Test
    void thumbnailatorReadsAndWritesAtTheDefaultQuality(@TempDir Path folder) throws IOException {
        Path source = Files.write(folder.resolve("a.elic"), Elic.encode(Pictures.photo(200, 160, photo.getType())));
        Path thumbnail = folder.resolve("b.elic");
        Thumbnails.of(source.toFile()).size(100, 100).toFile(thumbnail.toFile());
        assertThat(Elic.info(thumbnail).quality()).hasValue(60);
        BufferedImage scaled = Thumbnails.of(source.toFile()).size(100, 100).asBufferedImage();
        assertThat(thumbnail).hasBinaryContent(Elic.encode(scaled));

        Thumbnails.of(source.toFile()).size(100, 100).outputQuality(0.25).toFile(thumbnail.toFile());
        assertThat(Elic.info(thumbnail).quality()).hasValue(25);
    }
}
