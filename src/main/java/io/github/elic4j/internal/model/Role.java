package io.github.elic4j.internal.model;

/** What a convolution is for. Readers of a network ask this, and never go by a layer's name or place. */
public enum Role {
    /** The first layer of g_a, whose input is the picture. */
    READS_PICTURE(Part.ENCODER),
    /** The rest of g_a. */
    ANALYSIS(Part.ENCODER),
    HYPER_ANALYSIS(Part.ENCODER),
    HYPER_SYNTHESIS(Part.ENTROPY_MODEL),
    STEP_HEAD(Part.ENTROPY_MODEL),
    CHANNEL_CONTEXT(Part.ENTROPY_MODEL),
    SPATIAL_CONTEXT(Part.ENTROPY_MODEL),
    AGGREGATION(Part.ENTROPY_MODEL),
    /** All of g_s but its last layer. */
    SYNTHESIS(Part.DECODER),
    /** The last layer of g_s, whose output is the picture. */
    WRITES_PICTURE(Part.DECODER);

    /** Who runs a layer. */
    public enum Part {
        /** Only the encoder, so these weights can change without changing what a file means. */
        ENCODER,
        /** Both sides, which must agree on every bit of the result. */
        ENTROPY_MODEL,
        /** The decoder, and an encoder that checks its result. */
        DECODER
    }

    private final Part part;

    Role(Part part) {
        this.part = part;
    }

    public Part part() {
        return part;
    }

    public boolean touchesPicture() {
        return this == READS_PICTURE || this == WRITES_PICTURE;
    }

    /** Whether the layer is in g_a or g_s, whose maps are far larger than those of the other layers. */
    public boolean isTransform() {
        return this == READS_PICTURE || this == ANALYSIS || part == Part.DECODER;
    }
}
