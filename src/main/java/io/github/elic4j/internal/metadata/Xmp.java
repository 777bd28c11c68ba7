package io.github.elic4j.internal.metadata;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The edits that most XMP packets need. They work on the text, so that every other byte stays as it was. */
public final class Xmp {
    private static final String TIFF = "http://ns.adobe.com/tiff/1.0/";
    private static final String EXIF = "http://ns.adobe.com/exif/1.0/";
    private static final String NOTE = "http://ns.adobe.com/xmp/note/";
    private static final String RDF_END = "</rdf:RDF>";

    private static final Pattern OF_COLOURS =
            Pattern.compile("ColorMode|ICCProfile|ColorSpace|PhotometricInterpretation");
    private static final Pattern DECLARATION =
            Pattern.compile("\\s(xmlns:[\\w.-]{1,40})\\s*=\\s*(\"[^\"<]*\"|'[^'<]*')");

    private Xmp() {}

    public static Optional<Orientation> orientation(byte[] packet) {
        Matcher value = number(Bytes.text(packet), TIFF, "Orientation");
        return value.find() ? Orientation.of(Long.parseLong(value.group(2))) : Optional.empty();
    }

    /** The packet for the picture once it is upright, and perhaps smaller. */
    static byte[] moved(byte[] packet, Move move) {
        String xmp = set(number(Bytes.text(packet), TIFF, "Orientation"), "1");
        if (move.isNone()) {
            return Bytes.of(xmp);
        }
        xmp = set(number(xmp, TIFF, "ImageWidth"), Integer.toString(move.width()));
        xmp = set(number(xmp, TIFF, "ImageLength"), Integer.toString(move.height()));
        xmp = set(number(xmp, EXIF, "PixelXDimension"), Integer.toString(move.width()));
        xmp = set(number(xmp, EXIF, "PixelYDimension"), Integer.toString(move.height()));
        return XmpRegions.moved(Bytes.of(xmp), move);
    }

    /** The packet for samples that are sRGB now, without what it said of their old colours. */
    static byte[] inSrgb(byte[] packet) {
        return XmpTree.edited(
                packet,
                OF_COLOURS,
                tree -> tree.topProperties().stream()
                        .filter(property ->
                                OF_COLOURS.matcher(property.getLocalName()).matches())
                        .forEach(tree::remove));
    }

    /** The identifier of the extension that a JPEG's main packet names. */
    public static Optional<String> extensionId(byte[] main) {
        Matcher id = extensionProperty(Bytes.text(main));
        return id.find() ? Optional.of(id.group(id.group(1) == null ? 2 : 1)) : Optional.empty();
    }

    /** One packet with the properties of a JPEG's main packet and of its extension, or null if either is malformed. */
    public static byte @Nullable [] merged(byte[] main, byte[] extension) {
        String xmp = Bytes.text(main);
        xmp = extensionProperty(xmp).replaceAll("");
        int mainRootAt = xmp.indexOf("<rdf:RDF");
        String more = Bytes.text(extension);
        int end = xmp.lastIndexOf(RDF_END);
        int rootAt = more.indexOf("<rdf:RDF");
        int from = more.indexOf('>', Math.max(rootAt, 0)) + 1;
        int to = more.lastIndexOf(RDF_END);
        if (end < 0 || rootAt < 0 || mainRootAt < 0 || mainRootAt > end || to < from) {
            return null;
        }
        // The extension's outer elements go, and their prefixes must stay known.
        int inRoot = mainRootAt + "<rdf:RDF".length();
        Set<String> declared = DECLARATION
                .matcher(xmp.substring(0, xmp.indexOf('>', inRoot)))
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toCollection(HashSet::new));
        String prefixes = DECLARATION
                .matcher(more.substring(0, from))
                .results()
                .filter(found -> declared.add(found.group(1)))
                .map(MatchResult::group)
                .collect(Collectors.joining());
        return Bytes.of(xmp.substring(0, inRoot)
                + prefixes
                + xmp.substring(inRoot, end)
                + more.substring(from, to)
                + xmp.substring(end));
    }

    /** A main packet that only points to an extension. */
    public static byte[] pointingTo(String id) {
        return Bytes.of("<x:xmpmeta xmlns:x='adobe:ns:meta/'>"
                + "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
                + "<rdf:Description rdf:about='' xmlns:xmpNote='" + NOTE + "' xmpNote:HasExtendedXMP='" + id + "'/>"
                + RDF_END + "</x:xmpmeta>");
    }

    private static Matcher extensionProperty(String xmp) {
        String name = name(xmp, NOTE, "HasExtendedXMP");
        return Pattern.compile(name + "\\s*=\\s*[\"'](\\w{32})[\"']|<" + name + ">\\s*(\\w{32})\\s*</" + name + ">")
                .matcher(xmp);
    }

    private static String set(Matcher number, String value) {
        return number.replaceAll((MatchResult found) -> Matcher.quoteReplacement(found.group(1) + value));
    }

    /** A whole-number property, as an attribute or an element: group 1 leads up to the digits, which are group 2. */
    private static Matcher number(String xmp, String namespace, String property) {
        String name = name(xmp, namespace, property);
        return Pattern.compile("(\\s" + name + "\\s*=\\s*[\"']|<" + name + "(?:\\s[^<>]{0,200})?>\\s*)(\\d{1,9})")
                .matcher(xmp);
    }

    /** The property's name under the prefix that this packet gives its namespace, as a pattern. */
    private static String name(String xmp, String namespace, String property) {
        Matcher prefix = Pattern.compile("xmlns:([\\w.-]{1,40})\\s*=\\s*[\"']" + Pattern.quote(namespace))
                .matcher(xmp);
        return prefix.find() ? Pattern.quote(prefix.group(1) + ":" + property) : "(?!)";
    }
}
