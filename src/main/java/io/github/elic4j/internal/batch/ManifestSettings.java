package io.github.elic4j.internal.batch;

import io.github.elic4j.DecodeOptions;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.Quantiser;
import io.github.elic4j.files.JpegOptions;
import io.github.elic4j.files.PictureFormat;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.runtime.Sha256;
import java.awt.Color;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A manifest's {@code settings}: everything but the source that an output depends on, as docs/batch.md states it. They are words
 * in alphabetical order, each a name or a name=value, and an option at its default is left out. So a new option changes no old line.
 */
public final class ManifestSettings {
    private static final Pattern FIRST_ENCODE = Pattern.compile(
            "model (\\S+) EncodeOptions\\[(\\w+)=(\\S+), networkOnly=(\\w+), Metadata\\[icc=(.*), exif=(.*), xmp=(.*)]]( strip)?( srgb)?");
    private static final Pattern FIRST_DECODE = Pattern.compile(
            "(PNG|JPEG) DecodeOptions\\[region=(\\S+), subsampling=(\\S+), storedProfile=\\w+]( strip)?( srgb)?");

    /** Tells a line that was made with that release's defaults from one with the same words today. */
    private static final String FIRST_RELEASE = "release=0.1.0";

    private final SortedSet<String> words = new TreeSet<>();

    private ManifestSettings() {}

    /**
     * What a run writes into its lines, and what it takes for the same.
     *
     * @param ofFirstRelease what 0.1.0 made of the same request, with the model and quantiser that were its defaults
     */
    public record Wanted(String settings, String ofFirstRelease) implements Serializable {}

    /** It fails if the codec's model cannot take the options. */
    public static Wanted of(FileConversion conversion, ElicCodec codec) throws IOException {
        EncodeOptions options = conversion.encodeOptions();
        CodingModel model = CodingModel.of(codec.modelFor(options));
        ManifestSettings first = of(
                conversion,
                options.withQuantiser(Quantiser.ROUNDING),
                codec.hasChosenModel() ? model : CodingModel.COMPACT);
        return new Wanted(
                of(conversion, options, model)
                        .flag("always-convert", conversion.isEncoding() && conversion.alwaysConvert())
                        .toString(),
                first.flag(FIRST_RELEASE, conversion.format() != PictureFormat.PNG)
                        .toString());
    }

    private static ManifestSettings of(FileConversion conversion, EncodeOptions options, CodingModel model)
            throws IOException {
        ManifestSettings settings = new ManifestSettings();
        if (conversion.format() == null) {
            settings.encoding(options, model);
        } else {
            settings.decoding(conversion.format(), conversion.decodeOptions(), conversion.jpeg());
        }
        return settings.flag(conversion.strip().word, conversion.strip() != Strip.NOTHING)
                .flag("srgb", conversion.srgb());
    }

    private void encoding(EncodeOptions options, CodingModel model) throws IOException {
        model.quality(options);
        put("model", identity(model));
        options.quality().ifPresent(this::quality);
        options.targetBytes().ifPresent(bytes -> put("target-bytes", bytes));
        options.targetPsnr().ifPresent(decibels -> number("target-psnr", decibels));
        options.targetSsimulacra2().ifPresent(score -> number("target-ssimulacra2", score));
        putUnless("quantiser", options.quantiser().name().toLowerCase(Locale.ROOT), "trellis");
        flag("network-only", options.networkOnly());
        options.metadata().iccProfile().ifPresent(part -> put("icc", fingerprint(part)));
        options.metadata().exif().ifPresent(part -> put("exif", fingerprint(part)));
        options.metadata().xmp().ifPresent(part -> put("xmp", fingerprint(part)));
        if (!options.metadata().parts().isEmpty()) {
            put(
                    "parts",
                    options.metadata().parts().size() + "#"
                            + Integer.toHexString(options.metadata().parts().hashCode()));
        }
    }

    private void decoding(PictureFormat format, DecodeOptions options, JpegOptions jpeg) {
        put("format", format.name().toLowerCase(Locale.ROOT));
        options.region().ifPresent(part -> put("region", part.width + "x" + part.height + "+" + part.x + "+" + part.y));
        putUnless("subsample", options.subsamplingX() + "x" + options.subsamplingY(), "1x1");
        options.fit().ifPresent(box -> put("fit", box.width + "x" + box.height));
        putUnless("jpeg-quality", Integer.toString(jpeg.quality()), Integer.toString(JpegOptions.DEFAULT_QUALITY));
        Color background = jpeg.background();
        if (background != null) {
            put("background", HexFormat.of().toHexDigits(background.getRGB(), 6));
        }
    }

    /** A model's hash covers only its decoder, but the encoder's weights change the files too. */
    private static String identity(CodingModel model) throws IOException {
        if (model.builtIn() != null) {
            return model.hexHash();
        }
        MessageDigest digest = Sha256.newDigest();
        model.network().toSafetensors().write(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        return model.hexHash() + "/" + Sha256.shortHex(digest);
    }

    private static String fingerprint(byte[] part) {
        return part.length + "#" + Integer.toHexString(Arrays.hashCode(part));
    }

    /** The same settings as a line of version 1 spells them. A text that is none of those stays as it is, and matches no run. */
    static String fromVersionOne(String text) {
        ManifestSettings settings = new ManifestSettings();
        Matcher old = FIRST_ENCODE.matcher(text);
        if (old.matches()) {
            settings.put("model", old.group(1));
            settings.put("quantiser", "rounding");
            settings.flag(FIRST_RELEASE, true);
            if (old.group(2).equals("targetBytes")) {
                settings.put("target-bytes", old.group(3));
            } else if (old.group(2).equals("targetPsnr")) {
                settings.number("target-psnr", Double.parseDouble(old.group(3)));
            } else if (!old.group(3).equals("default")) {
                settings.quality(Double.parseDouble(old.group(3)));
            }
            settings.flag("network-only", Boolean.parseBoolean(old.group(4)));
            settings.putUnless("icc", old.group(5).replace(" bytes ", ""), "none");
            settings.putUnless("exif", old.group(6).replace(" bytes ", ""), "none");
            settings.putUnless("xmp", old.group(7).replace(" bytes ", ""), "none");
        } else if (old.usePattern(FIRST_DECODE).matches()) {
            settings.put("format", old.group(1).toLowerCase(Locale.ROOT));
            settings.flag(FIRST_RELEASE, old.group(1).equals("JPEG"));
            settings.putUnless("region", old.group(2), "all");
            settings.putUnless("subsample", old.group(3), "1x1");
        } else {
            return text;
        }
        return settings.flag("strip", old.group(old.groupCount() - 1) != null)
                .flag("srgb", old.group(old.groupCount()) != null)
                .toString();
    }

    private void quality(double quality) {
        double stored = Quality.of(quality).value();
        if (stored != EncodeOptions.DEFAULT_QUALITY) {
            number("quality", stored);
        }
    }

    private void number(String name, double value) {
        put(name, BigDecimal.valueOf(value).stripTrailingZeros().toPlainString());
    }

    private void putUnless(String name, String value, String usual) {
        if (!value.equals(usual)) {
            put(name, value);
        }
    }

    private void put(String name, Object value) {
        words.add(name + "=" + value);
    }

    private ManifestSettings flag(String name, boolean set) {
        if (set) {
            words.add(name);
        }
        return this;
    }

    @Override
    public String toString() {
        return String.join(" ", words);
    }
}
