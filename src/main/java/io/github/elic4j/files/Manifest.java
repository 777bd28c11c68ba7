package io.github.elic4j.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.ElicException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Serializable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The record of a converted folder: a line of JSON for each source. A later line about a source replaces an earlier. */
public final class Manifest {
    public static final String FILE_NAME = "elic-manifest.jsonl";

    private static final int VERSION = 1;
    private static final int HASH_BYTES = 16;

    /**
     * What became of one source. Names are paths from the two folders, and hashes are the first half of a SHA-256.
     *
     * @param error why there is no output, or null; with an error the sizes are 0 and the hashes empty
     */
    public record Entry(
            String source,
            String output,
            long sourceBytes,
            long outputBytes,
            String sourceHash,
            String outputHash,
            String settings,
            @Nullable String error)
            implements Serializable {

        static Entry failed(String source, String output, String error) {
            return new Entry(source, output, 0, 0, "", "", "", error);
        }

        /** With its line break. */
        public byte[] line() {
            JsonObject json = new JsonObject();
            json.addProperty("version", VERSION);
            json.addProperty("source", source);
            json.addProperty("output", output);
            if (error == null) {
                json.addProperty("sourceBytes", sourceBytes);
                json.addProperty("outputBytes", outputBytes);
                json.addProperty("sourceHash", sourceHash);
                json.addProperty("outputHash", outputHash);
                json.addProperty("settings", settings);
            } else {
                json.addProperty("error", error);
            }
            return (json + "\n").getBytes(UTF_8);
        }
    }

    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<String, Entry> failures = new TreeMap<>();

    /**
     * Adds the successes in a stream. Failures are tried again, so they are dropped; so is a line that a kill cut short,
     * which costs only that file's conversion.
     */
    public void read(InputStream in) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Entry entry = parse(line);
            if (entry != null) {
                put(entry);
            }
        }
    }

    private static @Nullable Entry parse(String line) throws ElicException {
        try {
            JsonObject json = JsonParser.parseString(line).getAsJsonObject();
            if (field(json, "version").getAsInt() > VERSION) {
                throw new ElicException(
                        ElicException.Reason.NEWER_VERSION, FILE_NAME + " was written by a later release of elic4j");
            }
            return new Entry(
                    field(json, "source").getAsString(),
                    field(json, "output").getAsString(),
                    field(json, "sourceBytes").getAsLong(),
                    field(json, "outputBytes").getAsLong(),
                    field(json, "sourceHash").getAsString(),
                    field(json, "outputHash").getAsString(),
                    field(json, "settings").getAsString().intern(),
                    null);
        } catch (JsonParseException | IllegalStateException | NumberFormatException e) {
            return null;
        }
    }

    private static JsonElement field(JsonObject json, String name) {
        JsonElement value = json.get(name);
        if (value == null || !value.isJsonPrimitive()) {
            throw new JsonParseException("no " + name);
        }
        return value;
    }

    /** A failure does not replace an earlier success, whose output is still there and must stay known. */
    public void put(Entry entry) {
        (entry.error() == null ? entries : failures).put(entry.source(), entry);
    }

    /** The successes, sorted by source. */
    Collection<Entry> entries() {
        return List.copyOf(entries.values());
    }

    @Nullable
    Entry get(String source) {
        return entries.get(source);
    }

    public void write(OutputStream out) throws IOException {
        List<Entry> all = new ArrayList<>(entries.values());
        all.addAll(failures.values());
        all.sort(Comparator.comparing(Entry::source));
        for (Entry entry : all) {
            out.write(entry.line());
        }
    }

    static String hash(byte[] bytes) {
        MessageDigest digest = newDigest();
        digest.update(bytes);
        return finish(digest);
    }

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    static String finish(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest(), 0, HASH_BYTES);
    }
}
