package io.github.elic4j.fuzz;

import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Metadata;
import io.github.elic4j.Quantiser;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import io.github.elic4j.internal.model.BuiltIn;
import io.github.elic4j.internal.model.Network;
import io.github.elic4j.internal.model.Settings;
import io.github.elic4j.internal.model.Tensor;
import io.github.elic4j.testing.Forger;
import io.github.elic4j.testing.HardPictures;
import io.github.elic4j.testing.Pictures;
import io.github.elic4j.testing.RichFiles;
import io.github.elic4j.testing.Samples;
import io.github.elic4j.testing.TinyModel;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Sound inputs for the fuzzers to start from. */
public final class Corpus {
    private Corpus() {}

    /** Writes them to {@code container}, {@code safetensors}, {@code picture} and {@code parts} in the folder that the argument names. */
    public static void main(String[] args) throws IOException {
        write(Path.of(args[0], "container"), containers());
        write(Path.of(args[0], "safetensors"), models());
        write(Path.of(args[0], "picture"), pictures());
        write(Path.of(args[0], "parts"), partLists());
    }

    private static List<byte[]> rich() throws IOException {
        String regions =
                "><mwg:AppliedToDimensions d:w='4' d:h='2'/><mwg:Area a:x='0.2' a:y='0.1'/><ms:Rectangle>0, 0, 1, 1</ms:Rectangle>"
                        + "<ext:RegionBoundary ext:rbUnit='pixel' ext:rbX='1' ext:rbY='1' ext:rbRx='1'/><depth:Data>/9j/4AAC</depth:Data>";
        byte[] marked = RichFiles.jpeg(
                Samples.photo(16, 8),
                RichFiles.segment(0xe1, Exif.PREFIX, RichFiles.exif(8)),
                RichFiles.segment(0xe1, JpegSegment.XMP, RichFiles.xmp(regions)));
        return List.of(
                RichFiles.phone(6),
                RichFiles.drawing(),
                RichFiles.map(),
                RichFiles.join(Arrays.copyOf(marked, marked.length - 2), RichFiles.samsung()));
    }

    static List<byte[]> pictures() throws IOException {
        List<byte[]> seeds = new ArrayList<>(rich());
        byte[] linear = ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB).getData();
        seeds.add(RichFiles.jpeg(Samples.photo(8, 8), RichFiles.segment(0xe2, JpegSegment.ICC + "\1\1", linear)));
        for (Path file : Pictures.readable()) {
            seeds.add(Files.readAllBytes(file));
        }
        return seeds;
    }

    static List<byte[]> partLists() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (byte[] file : rich()) {
            seeds.add(PartsFuzzer.seed(file));
        }
        return seeds;
    }

    private static void write(Path folder, List<byte[]> seeds) throws IOException {
        Files.createDirectories(folder);
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(folder.resolve("seed" + i), seeds.get(i));
        }
    }

    static List<byte[]> containers() throws IOException {
        Metadata metadata = Metadata.none()
                .withExif(new byte[] {1, 2, 3})
                .withXmp(new byte[200])
                .withParts(List.of(new Metadata.Part("comment.txt", new byte[] {4, 5})));
        EncodeOptions plain = EncodeOptions.quality(0);
        List<byte[]> seeds = new ArrayList<>();
        for (BufferedImage image : List.of(
                Pictures.photo(20, 18, BufferedImage.TYPE_INT_RGB),
                Pictures.photo(17, 9, BufferedImage.TYPE_BYTE_GRAY),
                Pictures.photo(9, 130, BufferedImage.TYPE_INT_ARGB),
                HardPictures.ORDERED_DITHER.picture(1030, 3, 1),
                HardPictures.MOSAIC.picture(24, 24, 2))) {
            seeds.add(ContainerFuzzer.CODEC.encode(image, plain));
            seeds.add(ContainerFuzzer.CODEC.encode(
                    image,
                    plain.withQuantiser(Quantiser.ROUNDING)
                            .withNetworkOnly(true)
                            .withMetadata(metadata)));
        }
        seeds.add(ContainerFuzzer.CODEC.encode(
                Pictures.photo(4, 4, BufferedImage.TYPE_INT_RGB),
                plain.withMetadata(Metadata.none()
                        .withIccProfile(ICC_Profile.getInstance(ColorSpace.CS_LINEAR_RGB)
                                .getData()))));
        // Four of the smallest tiles, with corrections and alpha, which no encoder of ours writes.
        String hash = ContainerFuzzer.CODEC.model().hash();
        seeds.add(Forger.sealed(
                Forger.bytes("8e4c49430114", 130, 129, "080000", hash, "02".repeat(12), "a5".repeat(44))));
        seeds.add(Forger.sealed(
                Forger.bytes("8e4c49430294", 130, 129, "080000", hash, "02".repeat(12), "a5".repeat(44))));
        return seeds;
    }

    static List<byte[]> models() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (boolean rated : new boolean[] {false, true}) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            TinyModel.create(rated).toSafetensors().write(out);
            seeds.add(out.toByteArray());
        }
        ByteArrayOutputStream overlay = new ByteArrayOutputStream();
        Network.of(
                        Map.of("g_s.12.bias", Tensor.of(new float[3], 3)),
                        new Settings(0.5f, 0, 0).withBase(BuiltIn.COMPACT))
                .toSafetensors()
                .write(overlay);
        seeds.add(overlay.toByteArray());
        return seeds;
    }
}
