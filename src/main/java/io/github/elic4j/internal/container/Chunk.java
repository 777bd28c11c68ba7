package io.github.elic4j.internal.container;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.internal.runtime.Claim;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** One piece of metadata as the file stores it. */
public record Chunk(Kind kind, boolean deflated, byte[] stored) {
    public enum Kind {
        /** Not optional: without it the colours are wrong. */
        ICC(0x01, 1),
        EXIF(0x82, 1),
        XMP(0x83, 1),
        /** A piece of the {@link PartList}. */
        PARTS(0x84, 4);

        final int code;

        /** How many a file may have. */
        final int most;

        Kind(int code, int most) {
            this.most = most;
            this.code = code;
        }
    }

    static final int OPTIONAL_FLAG = 0x80;
    static final int DEFLATED_FLAG = 0x40;
    /** Both as stored and inflated. */
    static final int MAX_BYTES = 16 << 20;

    /** Deflates the content where that helps. */
    public static Chunk of(Kind kind, byte[] content) throws IOException {
        if (content.length > MAX_BYTES) {
            throw new ElicException(
                    Reason.TOO_LARGE,
                    "the " + kind + " data has " + content.length + " bytes; the limit is " + MAX_BYTES);
        }
        try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(content))) {
            byte[] deflated = in.readAllBytes();
            return deflated.length < content.length ? new Chunk(kind, true, deflated) : new Chunk(kind, false, content);
        }
    }

    public byte[] content() throws ElicException {
        if (!deflated) {
            return stored;
        }
        byte[] content;
        try (InputStream in = Claim.counting(new InflaterInputStream(new ByteArrayInputStream(stored)))) {
            content = in.readNBytes(MAX_BYTES + 1);
        } catch (ElicException e) {
            throw e;
        } catch (IOException e) {
            throw new ElicException(Reason.DAMAGED, "the file is damaged: its " + kind + " data does not inflate", e);
        }
        if (content.length > MAX_BYTES) {
            throw new ElicException(Reason.TOO_LARGE, "the " + kind + " data inflates past " + MAX_BYTES + " bytes");
        }
        return content;
    }
}
