package io.github.elic4j.internal.batch;

import io.github.elic4j.files.Manifest;
import io.github.elic4j.files.Manifest.Entry;
import io.github.elic4j.files.PictureFormat;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names a run's outputs. No two differ only in case or in Unicode form, so they survive a copy to any file system, and a
 * source keeps the name that an earlier run gave it.
 *
 * <p>A copy keeps its own name. Where a decode would take it for a converted picture it gains {@code .kept}, as does one that
 * ends so already. So the names alone say what to decode, and an archive does not depend on its manifest.
 */
public final class OutputNames {
    private static final String ELIC = ".elic";
    private static final String KEPT = ".kept";

    private final FileConversion conversion;
    private final ManifestLines earlier;
    private final Set<String> taken = new HashSet<>();

    private OutputNames(FileConversion conversion, ManifestLines earlier) {
        this.conversion = conversion;
        this.earlier = earlier;
    }

    /** In the order of the sorted sources. Whether a file is kept shows only later, so each gets a name for either case. */
    public static List<FileTask> plan(SourceTree sources, FileConversion conversion, ManifestLines earlier) {
        return new OutputNames(conversion, earlier).plan(sources);
    }

    private List<FileTask> plan(SourceTree tree) {
        take(Manifest.FILE_NAME);
        tree.folders().keySet().forEach(this::take);
        for (Entry entry : earlier.entries()) {
            take(entry.output());
            take(plannedName(entry));
        }
        List<String> sources = List.copyOf(tree.files().keySet());
        Map<String, String> copies = new HashMap<>();
        Map<String, String> outputs = new HashMap<>();
        // Copies choose first, as their names are the originals'. Names that are seldom needed come last.
        if (conversion.isEncoding()) {
            assign(sources, true, copies);
            assign(sources, false, outputs);
        } else {
            List<String> others =
                    sources.stream().filter(name -> !ends(name, ELIC)).toList();
            assign(others, true, copies);
            assign(sources.stream().filter(name -> ends(name, ELIC)).toList(), false, outputs);
            for (String source : others) {
                if (wanted(source, false).equals(wanted(source, true))) {
                    outputs.put(source, copies.get(source));
                }
            }
            assign(others.stream().filter(name -> !outputs.containsKey(name)).toList(), false, outputs);
        }
        return sources.stream()
                .map(source -> task(source, Objects.requireNonNull(outputs.get(source)), copies.get(source)))
                .toList();
    }

    private FileTask task(String source, String output, @Nullable String copy) {
        Entry entry = earlier.get(source);
        boolean same = entry != null
                && (entry.output().equals(output) || plannedName(entry).equals(copy));
        return new FileTask(source, output, copy, same ? entry : null);
    }

    private void assign(List<String> sources, boolean copy, Map<String, String> names) {
        for (String source : sources) {
            String wanted = wanted(source, copy);
            Entry entry = earlier.get(source);
            if (entry != null && unnumbered(plannedName(entry)).equals(unnumbered(wanted))) {
                names.put(source, plannedName(entry));
            } else if (take(wanted)) {
                names.put(source, wanted);
            }
        }
        for (String source : sources) {
            for (int number = 2; !names.containsKey(source); number++) {
                String name = numbered(wanted(source, copy), number);
                if (take(name)) {
                    names.put(source, name);
                }
            }
        }
    }

    private String wanted(String source, boolean copy) {
        PictureFormat format = conversion.format();
        if (format == null) {
            return copy ? marked(source) : source + ELIC;
        }
        if (copy) {
            return without(source, KEPT);
        }
        String name = without(without(source, KEPT), ELIC);
        int dot = name.lastIndexOf('.');
        boolean suits = dot >= 0 && PictureFormat.named(name.substring(dot + 1)).equals(Optional.of(format));
        return suits ? name : name + "." + format.extension();
    }

    /** An output's name without the mark that only its content called for. */
    private String plannedName(Entry entry) {
        return entry.kept() && conversion.isEncoding() ? marked(without(entry.output(), KEPT)) : entry.output();
    }

    private static String marked(String name) {
        return ends(name, ELIC) || ends(name, KEPT) ? name + KEPT : name;
    }

    /** A copy's name if its content is an .elic file, which a decode knows under any name. */
    static String ofElicCopy(String planned) {
        return isMarked(planned) ? planned : planned + KEPT;
    }

    static boolean isMarked(String name) {
        return ends(name, KEPT);
    }

    private static boolean ends(String name, String suffix) {
        return name.regionMatches(true, name.length() - suffix.length(), suffix, 0, suffix.length());
    }

    private static String without(String name, String suffix) {
        boolean hasStem = name.length() - name.lastIndexOf('/') - 1 > suffix.length();
        return hasStem && ends(name, suffix) ? name.substring(0, name.length() - suffix.length()) : name;
    }

    private boolean take(String name) {
        return taken.add(Normalizer.normalize(name, Normalizer.Form.NFC).toUpperCase(Locale.ROOT));
    }

    /** {@code a.jpg.elic} becomes {@code a~2.jpg.elic}, and {@code .profile} becomes {@code .profile~2}. */
    private static String numbered(String name, int number) {
        int dot = name.indexOf('.', name.lastIndexOf('/') + 2);
        return dot < 0 ? name + "~" + number : name.substring(0, dot) + "~" + number + name.substring(dot);
    }

    private static String unnumbered(String name) {
        return name.replaceFirst("(~[0-9]+)+(?=(\\.[^/]*)?$)", "");
    }
}
