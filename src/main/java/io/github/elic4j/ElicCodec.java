package io.github.elic4j;

import io.github.elic4j.internal.container.Layout;
import io.github.elic4j.internal.picture.CodingModel;
import io.github.elic4j.internal.picture.Headers;
import io.github.elic4j.internal.picture.ImageDecoder;
import io.github.elic4j.internal.picture.ImageEncoder;
import io.github.elic4j.internal.picture.WarmUp;
import io.github.elic4j.internal.runtime.AtomicFile;
import io.github.elic4j.internal.runtime.ProgressMeter;
import io.github.elic4j.internal.runtime.Workers;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes pictures. Immutable and thread-safe, and cheap to build: the weights live in the models.
 *
 * <p>A call waits its turn for {@link Elic#memoryBudget() memory}. Bad input gets an {@link ElicException}. A call on an interrupted thread soon throws {@link
 * InterruptedIOException}, and leaves the thread's flag set. Streams are left open, and read no further than the end
 * of the .elic file.
 */
public final class ElicCodec {
    /** Counted after padding each side to a multiple of 16. */
    public static final long DEFAULT_MAX_PIXELS = 256_000_000;

    private static final ElicCodec DEFAULTS = builder().build();

    /** Null if the choice is left to {@link #modelFor}. */
    private final @Nullable ElicModel model;

    private final List<ElicModel> otherModels;
    private final int threads;
    private final long maxPixels;
    private final Executor executor;

    private ElicCodec(Builder builder) {
        model = builder.model;
        otherModels = List.copyOf(builder.otherModels);
        threads = builder.threads;
        maxPixels = builder.maxPixels;
        executor = builder.executor;
    }

    /** The built-in models, on all cores. */
    public static ElicCodec defaults() {
        return DEFAULTS;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** A builder that starts from this codec's settings. */
    public Builder toBuilder() {
        Builder builder = builder().threads(threads).maxPixels(maxPixels).executor(executor);
        builder.model = model;
        builder.otherModels.addAll(otherModels);
        return builder;
    }

    /** The model that encodes, unless {@link #modelFor} says otherwise. */
    public ElicModel model() {
        return modelFor(EncodeOptions.defaults());
    }

    /** The builder's model. If it named none, the perceptual one, but for a PSNR target the one that was trained for PSNR. */
    public ElicModel modelFor(EncodeOptions options) {
        if (model != null) {
            return model;
        }
        return options.targetPsnr().isPresent() ? ElicModel.bundled() : ElicModel.perceptual();
    }

    /** Whether the builder named a model. */
    public boolean hasChosenModel() {
        return model != null;
    }

    public int threads() {
        return threads;
    }

    public long maxPixels() {
        return maxPixels;
    }

    public Executor executor() {
        return executor;
    }

    /** Refuses a picture past the pixel limit, for callers that can learn its size before they load it. */
    public void checkSize(int width, int height) throws ElicException {
        Layout.checkPixels(width, height, maxPixels);
    }

    public byte[] encode(BufferedImage image) throws IOException {
        return encode(image, EncodeOptions.defaults());
    }

    public byte[] encode(BufferedImage image, EncodeOptions options) throws IOException {
        checkSize(image.getWidth(), image.getHeight());
        return run(workers -> ImageEncoder.encode(
                image, options, CodingModel.of(modelFor(options)), workers, new ProgressMeter(options.progress())));
    }

    /** Writes nothing unless encoding succeeds. */
    public void encode(BufferedImage image, EncodeOptions options, OutputStream out) throws IOException {
        out.write(encode(image, options));
    }

    /** Replaces the file, and leaves it alone unless encoding succeeds. */
    public void encode(BufferedImage image, EncodeOptions options, Path file) throws IOException {
        AtomicFile.write(file, true, encode(image, options));
    }

    public BufferedImage decode(byte[] file) throws IOException {
        return decode(file, DecodeOptions.defaults());
    }

    public BufferedImage decode(byte[] file, DecodeOptions options) throws IOException {
        return decode(new ByteArrayInputStream(file), options);
    }

    public BufferedImage decode(Path file) throws IOException {
        return decode(file, DecodeOptions.defaults());
    }

    public BufferedImage decode(Path file, DecodeOptions options) throws IOException {
        try (InputStream in = Headers.open(file)) {
            return decode(in, options);
        }
    }

    public BufferedImage decode(InputStream in) throws IOException {
        return decode(in, DecodeOptions.defaults());
    }

    /** Gives {@code TYPE_3BYTE_BGR}, {@code TYPE_4BYTE_ABGR}, {@code TYPE_BYTE_GRAY}, or two bands of grey and alpha. */
    public BufferedImage decode(InputStream in, DecodeOptions options) throws IOException {
        return run(workers -> decoder(in, workers).decode(options, new ProgressMeter(options.progress())));
    }

    public ImageInfo verify(byte[] file) throws IOException {
        return verify(new ByteArrayInputStream(file));
    }

    public ImageInfo verify(Path file) throws IOException {
        try (InputStream in = Headers.open(file)) {
            return verify(in);
        }
    }

    /** Tests every checksum and decodes everything, without holding the picture. */
    public ImageInfo verify(InputStream in) throws IOException {
        return run(workers -> decoder(in, workers).verify());
    }

    /** Loads and packs the weights and has the JVM compile the kernels, so that the first real call is fast. */
    public void warmUp() throws IOException {
        WarmUp.run(toBuilder().maxPixels(DEFAULT_MAX_PIXELS).build());
    }

    private ImageDecoder decoder(InputStream in, Workers workers) throws IOException {
        // The built-in models' hashes are known without loading them, so they are the cheapest to try.
        List<CodingModel> models =
                new ArrayList<>(List.of(CodingModel.COMPACT, CodingModel.PERCEPTUAL, CodingModel.of(model())));
        for (ElicModel other : otherModels) {
            models.add(CodingModel.of(other));
        }
        return new ImageDecoder(in, models, maxPixels, workers);
    }

    private <T> T run(Workers.Work<T> work) throws IOException {
        return Workers.call(executor, threads, work);
    }

    /** Collects a codec's settings. */
    public static final class Builder {
        private @Nullable ElicModel model;
        private final List<ElicModel> otherModels = new ArrayList<>();
        private int threads = Runtime.getRuntime().availableProcessors();
        private long maxPixels = DEFAULT_MAX_PIXELS;
        private Executor executor = Workers.daemonExecutor();

        private Builder() {}

        /** The model to encode with. Files of the built-in models still decode. */
        public Builder model(ElicModel model) {
            this.model = Objects.requireNonNull(model);
            return this;
        }

        /** One more model whose files can be decoded. */
        public Builder alsoDecodeWith(ElicModel model) {
            otherModels.add(Objects.requireNonNull(model));
            return this;
        }

        /** The threads of each call, the caller's included. The bytes and pixels do not depend on it. */
        public Builder threads(int threads) {
            if (threads < 1) {
                throw new IllegalArgumentException("threads must be at least 1, not " + threads);
            }
            this.threads = threads;
            return this;
        }

        /** The largest picture to encode or decode, in pixels after padding each side to a multiple of 16. */
        public Builder maxPixels(long maxPixels) {
            if (maxPixels < 1) {
                throw new IllegalArgumentException("the pixel limit must be at least 1, not " + maxPixels);
            }
            this.maxPixels = maxPixels;
            return this;
        }

        /** Where the other threads come from. A busy executor slows a call, but cannot block it. */
        public Builder executor(Executor executor) {
            this.executor = Objects.requireNonNull(executor);
            return this;
        }

        public ElicCodec build() {
            return new ElicCodec(this);
        }
    }
}
