package io.github.elic4j.imageio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.files.ElicFiles;
import io.github.elic4j.testing.Pictures;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.event.IIOReadProgressListener;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageReaderContractTest {
    private static byte[] file;
    private static BufferedImage whole;

    @BeforeAll
    static void encode() throws IOException {
        file = Elic.encode(Pictures.photo(70, 50, BufferedImage.TYPE_INT_RGB));
        whole = Elic.decode(file);
    }

    private static ImageInputStream stream(byte[] bytes) {
        return new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes));
    }

    private static ImageReader reader(byte[] bytes) {
        ImageInputStream in = stream(bytes);
        ImageReader reader = ImageIO.getImageReaders(in).next();
        reader.setInput(in);
        return reader;
    }

    private static byte[] encoded(String name) throws IOException {
        return ElicFiles.encode(
                ElicCodec.defaults(), Files.readAllBytes(Pictures.readable(name)), EncodeOptions.defaults());
    }

    @Test
    void isFoundByNameSuffixTypeAndContent() throws IOException {
        ElicImageIO.register();
        for (var found : List.of(
                ImageIO.getImageReadersByFormatName("ELIC"),
                ImageIO.getImageReadersBySuffix("elic"),
                ImageIO.getImageReadersByMIMEType("image/x-elic"))) {
            assertThat(found).toIterable().singleElement().isInstanceOf(ElicImageReader.class);
        }
        assertThat(ImageIO.getImageWriter(reader(file))).isInstanceOf(ElicImageWriter.class);
        assertThat(Pictures.rgb(ImageIO.read(new ByteArrayInputStream(file)))).isEqualTo(Pictures.rgb(whole));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 100})
    void probingAnotherFormatLeavesTheStreamWhereItWas(int length) throws IOException {
        ImageInputStream in = stream(Arrays.copyOf(Files.readAllBytes(Pictures.readable("alpha.png")), length));
        in.mark();
        in.readShort();
        assertThat(new ElicImageReaderSpi().canDecodeInput(in)).isFalse();
        assertThat(in.getStreamPosition()).isEqualTo(2);
        in.reset();
        assertThat(in.getStreamPosition()).isZero();
    }

    @Test
    void readsFromTheStreamsPositionToTheFilesEnd() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(new byte[7]);
        bytes.write(file);
        bytes.write(42);
        ImageInputStream in = stream(bytes.toByteArray());
        in.seek(7);
        ImageReader reader = reader(encoded("alpha.png"));
        assertThat(reader.getWidth(0)).isEqualTo(36);
        reader.setInput(in);
        assertThat(reader.getWidth(0)).isEqualTo(70);
        for (int time = 0; time < 2; time++) {
            assertThat(Pictures.rgb(reader.read(0))).isEqualTo(Pictures.rgb(whole));
            assertThat(in.read()).isEqualTo(42);
        }
    }

    @Test
    void theSizeNeedsOnlyTheHeader() throws IOException {
        ImageReader reader = reader(Arrays.copyOf(file, 30));
        assertThat(List.of(reader.getWidth(0), reader.getHeight(0), reader.getNumImages(true)))
                .containsExactly(70, 50, 1);
        assertThatThrownBy(() -> reader.read(0)).isInstanceOf(ElicException.class);
    }

    @Test
    void misuseThrowsWhatImageIoSpecifies() {
        ImageReader reader = reader(file);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> reader.read(1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> reader.getWidth(-1));
        ImageReadParam outside = reader.getDefaultReadParam();
        outside.setSourceRegion(new Rectangle(70, 0, 5, 5));
        assertThatIllegalArgumentException().isThrownBy(() -> reader.read(0, outside));
        reader.reset();
        assertThatIllegalStateException().isThrownBy(() -> reader.read(0));
        assertThatIllegalStateException().isThrownBy(() -> reader.getNumImages(false));
    }

    static Stream<Consumer<ImageReadParam>> settings() {
        return Stream.of(
                param -> param.setSourceRegion(new Rectangle(17, 9, 100, 20)),
                param -> param.setSourceSubsampling(3, 2, 2, 1),
                param -> {
                    param.setSourceRegion(new Rectangle(5, 6, 31, 32));
                    param.setSourceSubsampling(4, 5, 1, 0);
                },
                param -> param.setDestinationOffset(new Point(4, 3)),
                param -> param.setDestination(new BufferedImage(20, 60, BufferedImage.TYPE_INT_RGB)),
                param -> {
                    param.setDestination(new BufferedImage(9, 9, BufferedImage.TYPE_3BYTE_BGR));
                    param.setDestinationOffset(new Point(2, 1));
                    param.setSourceSubsampling(2, 2, 0, 0);
                },
                param -> param.setSourceBands(new int[] {2, 0, 1}));
    }

    @Test
    void readsOneBandIntoAnother() throws IOException {
        ImageReadParam param = new ElicImageReadParam();
        param.setSourceBands(new int[] {1});
        param.setDestinationBands(new int[] {2});
        assertThat(reader(file).read(0, param).getRGB(9, 9)).isEqualTo(0xff000000 | (whole.getRGB(9, 9) >> 8 & 255));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("settings")
    void aParamDoesWhatItDoesToTheJdksPngReader(Consumer<ImageReadParam> setting) throws IOException {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(whole, "png", png);
        List<BufferedImage> results = new ArrayList<>();
        for (ImageReader reader : List.of(reader(file), reader(png.toByteArray()))) {
            ImageReadParam param = reader.getDefaultReadParam();
            setting.accept(param);
            BufferedImage result = reader.read(0, param);
            assertThat(param.getDestination()).isIn(null, result);
            results.add(result);
        }
        assertThat(Pictures.distance(results.get(0), results.get(1))).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rgb.bmp", "alpha.png", "grey2.png", "grey-alpha.png", "profile.png", "grey-profile.png"})
    void everyOfferedTypeShowsTheSamePicture(String name) throws IOException {
        byte[] bytes = encoded(name);
        ImageReader reader = reader(bytes);
        BufferedImage plain = reader.read(0);
        assertThat(reader.getRawImageType(0).getColorModel()).isEqualTo(plain.getColorModel());
        for (var types = reader.getImageTypes(0); types.hasNext(); ) {
            ImageTypeSpecifier type = types.next();
            ImageReadParam param = reader.getDefaultReadParam();
            param.setDestinationType(type);
            BufferedImage image = reader.read(0, param);
            assertThat(image.getColorModel()).isEqualTo(type.getColorModel());
            BufferedImage shown = new BufferedImage(36, 24, BufferedImage.TYPE_INT_ARGB);
            shown.createGraphics().drawImage(image, 0, 0, null);
            assertThat(Pictures.distance(shown, plain))
                    .as("%s", type.getColorModel())
                    .isLessThan(1.5);
            assertThat(Pictures.alpha(image)).isEqualTo(Pictures.alpha(plain));
        }
    }

    @Test
    void describesThePictureInTheStandardFormat() throws IOException {
        IIOMetadataNode tree = (IIOMetadataNode)
                reader(encoded("grey-alpha.png")).getImageMetadata(0).getAsTree("javax_imageio_1.0");
        assertThat(((IIOMetadataNode)
                                tree.getElementsByTagName("ColorSpaceType").item(0))
                        .getAttribute("name"))
                .isEqualTo("GRAY");
        assertThat(((IIOMetadataNode) tree.getElementsByTagName("Alpha").item(0)).getAttribute("value"))
                .isEqualTo("nonpremultiplied");
    }

    @Test
    void reportsProgressAndCanBeAborted() throws IOException {
        ImageReader reader = reader(file);
        Events events = new Events(reader::abort);
        reader.addIIOReadProgressListener(events.as(IIOReadProgressListener.class));
        assertThat(reader.read(0).getWidth()).isEqualTo(70);
        assertThat(events.names).containsExactly("imageStarted", "readAborted");

        reader.removeAllIIOReadProgressListeners();
        events = new Events(() -> {});
        reader.addIIOReadProgressListener(events.as(IIOReadProgressListener.class));
        assertThat(Pictures.rgb(reader.read(0))).isEqualTo(Pictures.rgb(whole));
        assertThat(events.names).containsExactly("imageStarted", "imageComplete");
        assertThat(events.percentages).isSorted().endsWith(100f);
    }

    @Test
    void theCodecsLimitHoldsForOneReadOrForAll() throws IOException {
        ElicCodec strict = ElicCodec.builder().maxPixels(1000).build();
        ElicImageReadParam param = new ElicImageReadParam();
        param.setCodec(strict);
        assertThatThrownBy(() -> reader(file).read(0, param)).hasMessageContaining("limit");
        try {
            ElicImageIO.setCodec(strict);
            assertThatThrownBy(() -> ImageIO.read(new ByteArrayInputStream(file)))
                    .hasMessageContaining("limit");
        } finally {
            ElicImageIO.setCodec(null);
        }
    }
}
