package io.github.elic4j.train;

/** What the contexts and g_s read in place of y while training. */
public enum Loop {
    /** {@code round(y)}, which needs no μ, so no group waits for another. A proxy for what the coder does. */
    OPEN,
    /** {@code round(y - μ) + μ}, as in the coder: group after group, anchors first. */
    CLOSED
}
