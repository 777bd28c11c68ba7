package io.github.elic4j.internal.batch;

import io.github.elic4j.internal.runtime.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;

/** A file's size and hash, as the manifest has them. */
record Fingerprint(long size, String hash) {
    static Fingerprint of(byte[] file) {
        return new Fingerprint(file.length, Sha256.shortHex(file));
    }

    static Fingerprint of(Storage storage, String name) throws IOException {
        return copy(storage, name, OutputStream.nullOutputStream());
    }

    /** Of the bytes that went through. It holds only a buffer's worth of them at a time. */
    static Fingerprint copy(Storage storage, String name, OutputStream out) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        try (InputStream in = storage.open(name)) {
            long size = in.transferTo(new DigestOutputStream(out, digest));
            return new Fingerprint(size, Sha256.shortHex(digest));
        }
    }

    boolean matches(Storage storage, String name) throws IOException {
        Storage.Status status = storage.status(name);
        return status != null && !status.isFolder() && status.size() == size && equals(of(storage, name));
    }
}
