package io.github.elic4j.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names as text, even those that the locale cannot spell. A {@link Path} keeps a name's bytes and its string does not, but
 * its URI does. Such a name is read as UTF-8, and a stray byte {@code XX} becomes the lone surrogate {@code U+DCXX}, as in Python.
 */
public final class FileNames {
    private static final int STRAY = 0xDC00;

    private FileNames() {}

    /** The path from the folder, with {@code /} between its parts. */
    static String of(Path folder, Path file) {
        Path relative = folder.relativize(file);
        String name = relative.toString().replace(folder.getFileSystem().getSeparator(), "/");
        if (relative.equals(spelt(folder, name))) {
            return name;
        }
        List<String> parts = List.of(withoutSlash(file.toUri().getRawPath()).split("/", -1));
        String escaped = String.join("/", parts.subList(parts.size() - relative.getNameCount(), parts.size()));
        return text(URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.ISO_8859_1)
                .getBytes(StandardCharsets.ISO_8859_1));
    }

    static Path resolve(Path folder, String name) {
        Path relative = spelt(folder, name);
        if (relative != null) {
            return folder.resolve(relative);
        }
        StringBuilder uri = new StringBuilder(withoutSlash(folder.toUri().toString())).append('/');
        HexFormat escape = HexFormat.of().withPrefix("%");
        name.codePoints()
                .mapToObj(letter -> isStray(letter)
                        ? new byte[] {(byte) letter}
                        : Character.toString(letter).getBytes(UTF_8))
                .forEach(bytes -> uri.append(bytes[0] == '/' ? "/" : escape.formatHex(bytes)));
        return Path.of(URI.create(uri.toString()));
    }

    /** Whether this code point stands for a byte that is not UTF-8. */
    public static boolean isStray(int codePoint) {
        return codePoint >= STRAY + 0x80 && codePoint <= STRAY + 0xFF;
    }

    private static @Nullable Path spelt(Path folder, String name) {
        try {
            return folder.getFileSystem().getPath(name);
        } catch (InvalidPathException e) {
            return null;
        }
    }

    private static String withoutSlash(String uri) {
        return uri.endsWith("/") ? uri.substring(0, uri.length() - 1) : uri;
    }

    private static String text(byte[] name) {
        ByteBuffer in = ByteBuffer.wrap(name);
        CharBuffer out = CharBuffer.allocate(name.length);
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (STRAY + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }
}
