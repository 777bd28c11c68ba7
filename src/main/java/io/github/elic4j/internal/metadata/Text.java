package io.github.elic4j.internal.metadata;

import io.github.elic4j.Metadata.Part;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A PNG's text, whichever of the three chunks held it. As a part it is UTF-8: a line of the first three fields with tabs between them, and then
 * the value.
 */
public record Text(String keyword, String language, String translatedKeyword, String value) {
    public static final String COMMENT = "Comment";
    private static final int MAX_KEYWORD = 79;

    /** Makes the first three fields fit both a PNG and their line. */
    public Text {
        keyword = keyword.replaceAll("[^\\x20-\\x7e\\xa0-\\xff]", "?");
        keyword = keyword.isEmpty() ? COMMENT : keyword.substring(0, Math.min(MAX_KEYWORD, keyword.length()));
        language = language.replaceAll("[^\\x21-\\x7e]", "");
        translatedKeyword = translatedKeyword.replaceAll("\\p{Cc}", " ");
    }

    public static boolean isText(Part part) {
        return part.name().equals(Parts.TEXT) || part.name().equals(Parts.COMMENT);
    }

    /** Of a text or a comment. No format says what a comment's encoding is, so one that is not UTF-8 is taken as Latin-1. */
    public static Text of(Part part) {
        byte[] content = part.content();
        String text = new String(content, StandardCharsets.UTF_8);
        if (part.name().equals(Parts.COMMENT)) {
            boolean utf8 = Arrays.equals(content, text.getBytes(StandardCharsets.UTF_8));
            return new Text(COMMENT, "", "", (utf8 ? text : Bytes.text(content)).replace("\0", ""));
        }
        int end = text.indexOf('\n');
        String[] fields = (text.substring(0, Math.max(0, end)) + "\t\t").split("\t", 4);
        return new Text(fields[0], fields[1], fields[2], text.substring(end + 1));
    }

    public byte[] part() {
        return (keyword + "\t" + language + "\t" + translatedKeyword + "\n" + value).getBytes(StandardCharsets.UTF_8);
    }

    /** For a format that has comments and no keywords. */
    public byte[] asComment() {
        return (keyword.equals(COMMENT) ? value : keyword + ": " + value).getBytes(StandardCharsets.UTF_8);
    }
}
