package io.github.elic4j.internal.runtime;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, and the short form of it that names files in a manifest. */
public final class Sha256 {
    private static final int SHORT_BYTES = 16;

    private Sha256() {}

    public static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    /** The first 32 hex digits. */
    public static String shortHex(byte[] bytes) {
        MessageDigest digest = newDigest();
        digest.update(bytes);
        return shortHex(digest);
    }

    /** Ends the digest. */
    public static String shortHex(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest(), 0, SHORT_BYTES);
    }
}
