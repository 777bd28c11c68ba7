package io.github.elic4j.rate;

import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicModel;
import io.github.elic4j.EncodeOptions;
import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.container.TileGrid;
import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.evaluation.LatentRecorder;
import io.github.elic4j.internal.evaluation.Tally;
import io.github.elic4j.internal.latent.LatentObserver;
import io.github.elic4j.internal.model.Quality;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.picture.ImageEncoder;
import io.github.elic4j.internal.picture.PictureEncoder;
import io.github.elic4j.internal.pixels.PixelReader;
import io.github.elic4j.internal.pixels.PixelWriter;
import io.github.elic4j.internal.pixels.Rect;
import io.github.elic4j.internal.pixels.RgbSink;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Need;
import io.github.elic4j.internal.runtime.Workers;
import io.github.elic4j.train.Loop;
import java.awt.image.BufferedImage;
import java.io.IOException;

/**
 * Runs a model's parallel and serial loops on a picture, and the real range coder with them. Immutable and thread-safe.
 *
 * <pre>{@code
 * RateEstimate estimate = RateEstimator.of(ElicModel.bundled()).estimate(image, 50);
 * double surprise = 8 * estimate.payloadBytes() / estimate.proxyBits();
 * }</pre>
 */
public final class RateEstimator {
    private final ElicCodec codec;

    private RateEstimator(ElicCodec codec) {
        this.codec = codec;
    }

    public static RateEstimator of(ElicModel model) {
        return of(ElicCodec.builder().model(model).build());
    }

    /** With this codec's model, threads and limits. */
    public static RateEstimator of(ElicCodec codec) {
        return new RateEstimator(codec);
    }

    /** At the default quality, or at a single-rate model's only one. */
    public RateEstimate estimate(BufferedImage picture) throws IOException {
        return estimate(picture, EncodeOptions.defaults());
    }

    /** At a quality from 0 to 100. */
    public RateEstimate estimate(BufferedImage picture, double quality) throws IOException {
        return estimate(picture, EncodeOptions.quality(quality));
    }

    /** The options' quality and quantiser count. A target is not searched for, but one of PSNR picks the compact model. */
    public RateEstimate estimate(BufferedImage picture, EncodeOptions options) throws IOException {
        Tally tally = new Tally(
                checkedModel(picture, options).network().architecture().groups().size(),
                picture.getWidth(),
                picture.getHeight());
        byte[] file = observe(picture, options, tally);
        return new RateEstimate(picture.getWidth(), picture.getHeight(), tally.parts(), file.length, tally.map());
    }

    /** Every latent as one loop sees it. That takes some 35 bytes for each pixel. The options count as in an estimate. */
    public Latents latents(BufferedImage picture, EncodeOptions options, Loop loop) throws IOException {
        CodingModel model = checkedModel(picture, options);
        Rect pixels = Rect.ofSize(picture.getWidth(), picture.getHeight());
        LatentRecorder recorder =
                new LatentRecorder(model.network().architecture(), pixels.width(), pixels.height(), loop);
        observe(picture, options, recorder);
        Quality quality = model.quality(options);
        boolean grey =
                PictureEncoder.colourOf(PixelReader.of(picture), pixels.width(), pixels.height()) != Layout.Colour.RGB;
        return new Latents(
                recorder.maps(),
                yHat -> Workers.call(codec.executor(), codec.threads(), workers -> {
                    TileGrid grid = new TileGrid(pixels.width(), pixels.height(), TileGrid.DEFAULT_TILE_LATENTS);
                    long copies =
                            3 * pixels.area() + Float.BYTES * grid.latents().area() * yHat.channels();
                    Claim.await(
                            new Need("making a picture of latents", copies, copies)
                                    .plus(model.coder().decodeNeed(grid, pixels, workers.threads())),
                            pixels.width(),
                            pixels.height());
                    PixelWriter out = new PixelWriter(pixels.width(), pixels.height(), false, false);
                    RgbSink sink = out::writeRgb;
                    model.coder().synthesize(forEngine(yHat), quality, pixels, grey ? sink.inGrey() : sink, workers);
                    return out.image();
                }));
    }

    private static FeatureMap forEngine(LatentMap latents) {
        FeatureMap map = new FeatureMap(latents.width(), latents.height(), latents.channels());
        for (int y = 0; y < map.height(); y++) {
            for (int x = 0; x < map.width(); x++) {
                for (int channel = 0; channel < map.channels(); channel++) {
                    map.set(x, y, channel, latents.get(channel, y, x));
                }
            }
        }
        return map;
    }

    private CodingModel checkedModel(BufferedImage picture, EncodeOptions options) throws ElicException {
        codec.checkSize(picture.getWidth(), picture.getHeight());
        return CodingModel.of(codec.modelFor(options));
    }

    private byte[] observe(BufferedImage picture, EncodeOptions options, LatentObserver observer) throws IOException {
        CodingModel model = CodingModel.of(codec.modelFor(options));
        return Workers.call(
                codec.executor(),
                codec.threads(),
                workers -> ImageEncoder.observe(picture, options, model, workers, observer));
    }
}
