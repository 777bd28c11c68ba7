package io.github.elic4j.imageio;

/** Thrown by a progress listener to end the codec's call once an abort has been requested. */
final class Aborted extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Aborted() {
        super(null, null, false, false);
    }
}
