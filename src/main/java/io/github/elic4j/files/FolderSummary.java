package io.github.elic4j.files;

import io.github.elic4j.files.Manifest.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What became of a folder's files.
 *
 * @param entries one for each source, sorted by its name; also one for a folder or a manifest that could not be written
 * @param skipped how many of them an earlier run had finished
 * @param copied how many of the others this run kept unchanged
 */
public record FolderSummary(List<Entry> entries, int skipped, int copied) {
    /** Those whose output is an unchanged copy, from this run or an earlier one. Each one's note says why. */
    public List<Entry> kept() {
        return entries.stream().filter(Entry::kept).toList();
    }

    public List<Entry> failed() {
        return entries.stream().filter(entry -> entry.error() != null).toList();
    }

    /** Those whose output is larger than their source. */
    public List<Entry> grown() {
        return entries.stream()
                .filter(entry -> entry.outputBytes() > entry.sourceBytes())
                .toList();
    }

    /** Of the sources that have an output. */
    public long sourceBytes() {
        return entries.stream().mapToLong(Entry::sourceBytes).sum();
    }

    public long outputBytes() {
        return entries.stream().mapToLong(Entry::outputBytes).sum();
    }

    /** Each file's note, then counts and sizes, for people. After encoding it also gives the saving, and names each file that grew. */
    public List<String> lines(boolean encoding) {
        int failed = failed().size();
        long saved = sourceBytes() - outputBytes();
        String counts = format(
                "%,d converted, %s%,d finished earlier, %,d failed",
                entries.size() - copied - skipped - failed,
                copied == 0 ? "" : format("%,d kept, ", copied),
                skipped,
                failed);
        String sizes = format("%,d bytes became %,d", sourceBytes(), outputBytes());
        List<String> lines = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.note() != null) {
                lines.add(entry.source() + (entry.kept() ? " is kept unchanged: " : ": ") + entry.note());
            }
        }
        if (!encoding || sourceBytes() == 0) {
            lines.addAll(List.of(counts, sizes));
            return lines;
        }
        for (Entry entry : grown()) {
            lines.add(
                    format("%s grew from %,d to %,d bytes", entry.source(), entry.sourceBytes(), entry.outputBytes()));
        }
        lines.add(counts);
        lines.add(format(
                "%s: %,d %s (%.1f%%)",
                sizes, Math.abs(saved), saved < 0 ? "more" : "saved", 100.0 * Math.abs(saved) / sourceBytes()));
        return lines;
    }

    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
