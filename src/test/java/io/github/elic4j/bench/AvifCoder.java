package io.github.elic4j.bench;

import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.runtime.Sha256;
import io.github.elic4j.rate.Coder;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** AVIF as sharp writes it: libaom with tune=iq, effort 4, and colour at full resolution. */
record AvifCoder(double quality) implements Coder {
    static final List<Coder> LADDER =
            Stream.of(25, 40, 55, 70, 83, 93).<Coder>map(AvifCoder::new).toList();

    @Override
    public String name() {
        return "quality " + whole();
    }

    static String settings(long quality) {
        return "avif({quality: " + quality + ", effort: 4, tune: 'iq', chromaSubsampling: '4:4:4'})";
    }

    private long whole() {
        return Math.max(1, Math.round(quality));
    }

    @Override
    public byte[] encode(BufferedImage picture) throws IOException {
        byte[] png = Tools.png(picture);
        return Tools.once(Sha256.shortHex(png) + "-" + whole() + ".avif", () -> sharp(png, settings(whole())));
    }

    @Override
    public BufferedImage decode(byte[] file) throws IOException {
        return Picture.read(sharp(file, "png({compressionLevel: 1})"), Long.MAX_VALUE)
                .samples();
    }

    private static byte[] sharp(byte[] input, String output) throws IOException {
        return Tools.run(
                input, "node", "-e", "process.stdin.pipe(require('sharp')()." + output + ").pipe(process.stdout)");
    }
}
