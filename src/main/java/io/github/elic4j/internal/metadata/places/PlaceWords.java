package io.github.elic4j.internal.metadata.places;

import io.github.elic4j.internal.metadata.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells from a name or a text whether it is about a place. */
final class PlaceWords {
    private static final Set<String> WORDS = Set.of(
            "gps",
            "gnss",
            "geo",
            "geotag",
            "geolocation",
            "geography",
            "coordinates",
            "lat",
            "lon",
            "lng",
            "latitude",
            "longitude",
            "longtitude",
            "altitude",
            "location",
            "locations",
            "sublocation",
            "locality",
            "place",
            "places",
            "landmark",
            "city",
            "municipality",
            "county",
            "province",
            "country",
            "continent",
            "address",
            "adr",
            "postal",
            "spatial",
            "coverage",
            "footprint");

    /** Whole names whose words say nothing, and those that only seem to name a place. */
    private static final Set<String> NAMES = Set.of("state", "long", "worldregion", "licensorregion", "makernote");

    private static final Pattern HARMLESS =
            Pattern.compile("(?i).*(subjectlocation|focuslocation|isospeedlatitude|email).*");

    /** Splits "GPSLatitude" and "gps_latitude" alike. */
    private static final Pattern BETWEEN_WORDS =
            Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

    private static final String LABELLED =
            "(?i:(?<![a-z])(gps|geo|lat|latitude|lon|lng|longitude)[^a-z0-9]{1,4}[nsew]?\\d{1,3}([.,]\\d\\d|\\s?°))";
    private static final String DEGREES = "\\d\\s?(°|º|deg)\\s?\\d{1,2}(['′’]|.{0,14}[NS]\\b)";

    /** Two numbers of four decimals or more, and not both under 1. */
    private static final String PAIR =
            "(?<![\\d.])(?!0\\.\\d{4,15}\\D{1,6}0\\.)\\d{1,3}\\.\\d{4,15}[-+°º\\s,;/NSEW]{1,6}\\d{1,3}\\.\\d{4}";

    private static final Pattern COORDINATES = Pattern.compile(LABELLED + "|" + DEGREES + "|" + PAIR);

    /** Four numbers or more and nothing else are a matrix or a rectangle. */
    private static final Pattern NUMBERS = Pattern.compile("\\s*+([-+]?[\\d.]++[\\s,]*+){4}[-+\\d.\\s,]*+");

    private PlaceWords() {}

    /** The name may have a prefix, as when ImageMagick copies each tag into a PNG's text. */
    static boolean isPlace(String name) {
        String folded = name.substring(name.lastIndexOf(':') + 1).toLowerCase(Locale.ROOT);
        return !HARMLESS.matcher(name).matches()
                && (NAMES.contains(folded)
                        || folded.startsWith("gps")
                        || BETWEEN_WORDS
                                .splitAsStream(name)
                                .anyMatch(word -> WORDS.contains(word.toLowerCase(Locale.ROOT))));
    }

    /** For free text, in which dash cameras and survey apps write them. Zeros are passed over, so UTF-16 reads like ASCII, and so is the name of the encoding that EXIF puts first. */
    static boolean hasCoordinates(String text) {
        String plain = text.replaceFirst("^(ASCII|UNICODE|JIS)\0", "").replace("\0", "");
        // Most formats do not say which encoding a text has.
        String utf8 = new String(Bytes.of(plain), StandardCharsets.UTF_8);
        return !NUMBERS.matcher(plain).matches()
                && (COORDINATES.matcher(plain).find()
                        || COORDINATES.matcher(utf8).find());
    }
}
