package io.github.elic4j.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.ElicException;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.internal.runtime.Failures;
import io.github.elic4j.internal.runtime.Stamp;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A manifest's lines, read and written. A later line about a source replaces an earlier. */
public final class ManifestLines {
    private static final int VERSION = 2;

    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<String, Entry> failures = new TreeMap<>();

    /**
     * Adds the successes in a file, if it exists. Failures are tried again, so they are dropped; so is a line that a kill cut short,
     * which costs only that file's conversion.
     */
    public void read(Storage storage, String name) throws IOException {
        if (storage.status(name) == null) {
            return;
        }
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(storage.open(name), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Entry entry = line.isEmpty() ? null : parse(line);
                if (entry != null) {
                    put(entry);
                }
            }
        }
    }

    private static @Nullable Entry parse(String line) throws ElicException {
        try {
            JsonObject json = JsonParser.parseString(line).getAsJsonObject();
            int version = field(json, "version").getAsInt();
            if (version > VERSION) {
                throw new ElicException(
                        ElicException.Reason.NEWER_VERSION,
                        Manifest.FILE_NAME + " was written by a later release of elic4j");
            }
            String settings = field(json, "settings").getAsString();
            return new Entry(
                    field(json, "source").getAsString(),
                    field(json, "output").getAsString(),
                    field(json, "sourceBytes").getAsLong(),
                    field(json, "outputBytes").getAsLong(),
                    field(json, "sourceHash").getAsString(),
                    field(json, "outputHash").getAsString(),
                    (version == 1 ? ManifestSettings.fromVersionOne(settings) : settings).intern(),
                    null,
                    json.has("kept") && field(json, "kept").getAsBoolean(),
                    json.has("note") ? field(json, "note").getAsString() : null);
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

    /**
     * Adds a run's outcomes and writes the folder's manifest. Sorted and without repeats, it is the same however many runs it took.
     *
     * @return null, or the failure to write it, which must not cost the user the summary
     */
    public FileTask.@Nullable Outcome finish(Collection<FileTask.Outcome> outcomes, Storage outputs, Stamp stamp)
            throws InterruptedIOException {
        outcomes.forEach(outcome -> put(outcome.entry()));
        try {
            outputs.write(Manifest.FILE_NAME, true, stamp, this::write);
            return null;
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw Failures.interrupted(e);
            }
            return FileTask.Outcome.failed(Manifest.FILE_NAME, Manifest.FILE_NAME, e);
        }
    }

    public void write(OutputStream out) throws IOException {
        List<Entry> all = new ArrayList<>(entries.values());
        all.addAll(failures.values());
        all.sort(Comparator.comparing(Entry::source));
        for (Entry entry : all) {
            out.write(line(entry));
        }
    }

    /** An entry's line, with its line break. */
    static byte[] line(Entry entry) {
        JsonObject json = new JsonObject();
        json.addProperty("version", VERSION);
        json.addProperty("source", entry.source());
        json.addProperty("output", entry.output());
        if (entry.error() == null) {
            json.addProperty("sourceBytes", entry.sourceBytes());
            json.addProperty("outputBytes", entry.outputBytes());
            json.addProperty("sourceHash", entry.sourceHash());
            json.addProperty("outputHash", entry.outputHash());
            json.addProperty("settings", entry.settings());
            if (entry.kept()) {
                json.addProperty("kept", true);
            }
            if (entry.note() != null) {
                json.addProperty("note", entry.note());
            }
        } else {
            json.addProperty("error", entry.error());
        }
        // Gson leaves a lone surrogate as it is, and UTF-8 has no bytes for one.
        StringBuilder line = new StringBuilder();
        json.toString()
                .codePoints()
                .forEach(letter -> line.append(
                        FileNames.isStray(letter) ? "\\u" + Integer.toHexString(letter) : Character.toString(letter)));
        return line.append('\n').toString().getBytes(UTF_8);
    }
}
