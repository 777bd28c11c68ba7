package io.github.elic4j.internal.latent;

import io.github.elic4j.internal.engine.FeatureMap;
import io.github.elic4j.internal.engine.Session;
import io.github.elic4j.internal.model.Layer.Sequence;
import org.jspecify.annotations.Nullable;

/** The step Δ of each latent of one tile: its channel's, times what the model's step head predicts from z if it has one. */
final class LatentSteps implements AutoCloseable {
    private static final int NOTCHES_PER_OCTAVE = 16;
    private static final int MAX_NOTCHES = 4 * NOTCHES_PER_OCTAVE;

    /** 2^(k / 16) for k from -64 to 64. Both sides look it up, since a power need not have the same bits everywhere. */
    private static final float[] FACTORS = new float[2 * MAX_NOTCHES + 1];

    static {
        for (int i = 0; i < FACTORS.length; i++) {
            FACTORS[i] = (float) StrictMath.pow(2, (i - MAX_NOTCHES) / (double) NOTCHES_PER_OCTAVE);
        }
    }

    private final float[] ofChannels;
    private final @Nullable FeatureMap octaves;

    LatentSteps(Session session, float[] ofChannels, FeatureMap hyper) {
        Sequence head = session.network().architecture().stepHead();
        this.ofChannels = ofChannels;
        this.octaves = head == null ? null : session.run(head, hyper);
    }

    /** Puts the steps of {@code count} channels at one position into {@code steps}, from {@code to} on. */
    void get(int x, int y, int firstChannel, int count, float[] steps, int to) {
        if (octaves == null) {
            System.arraycopy(ofChannels, firstChannel, steps, to, count);
            return;
        }
        float[] data = octaves.data(y);
        int at = octaves.index(x, y) + firstChannel;
        for (int c = 0; c < count; c++) {
            int notches = Rounding.nearest(NOTCHES_PER_OCTAVE * data[at + c]);
            steps[to + c] = ofChannels[firstChannel + c]
                    * FACTORS[Math.clamp(notches, -MAX_NOTCHES, MAX_NOTCHES) + MAX_NOTCHES];
        }
    }

    @Override
    public void close() {
        if (octaves != null) {
            octaves.release();
        }
    }
}
