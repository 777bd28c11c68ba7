package io.github.elic4j.internal.formats.refusals;

import io.github.elic4j.internal.metadata.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Names the picture formats that are not read, from a file's first 18 bytes. */
public final class ForeignFormats {
    private static final int START_BYTES = 18;

    private record Format(String name, Pattern start) {
        Format(String name, String start) {
            this(name, Pattern.compile(start, Pattern.DOTALL));
        }
    }

    private static final List<Format> FORMATS = List.of(
            new Format("a HEIC or HEIF picture", ".{4}ftyp(he[iv][cxms]|m[is]f1)"),
            new Format("an AVIF picture", ".{4}ftypavi[fs]"),
            new Format(
                    "a camera's raw file",
                    ".{4}ftypcrx |FUJIFILMCCD-RAW|IIR[OS]|MMOR|IIU\\x00|II.{4}HEAPCCDR|FOVb|\\x00MRM"),
            new Format("a video or sound file", ".{4}ftyp"),
            new Format("a JPEG XL picture", "\\xff\\x0a|.{4}JXL \\r\\n"),
            new Format("a JPEG 2000 picture", "\\xff\\x4f\\xff\\x51|.{4}jP  \\r\\n"),
            new Format("a JPEG XR picture", "II\\xbc"),
            new Format("a Photoshop document (PSD)", "8BPS"),
            new Format("a GIMP document (XCF)", "gimp xcf"),
            new Format("an OpenEXR picture", "\\x76\\x2f\\x31\\x01"),
            new Format("a Radiance HDR picture", "#\\?(RADIANCE|RGBE)"),
            new Format("a FITS picture", "SIMPLE  ="),
            new Format("a Netpbm picture", "P[1-7Ff]\\s+[#0-9W]"),
            new Format("a QOI picture", "qoif"),
            new Format("a DDS texture", "DDS \\x7c\\x00"),
            new Format("an icon or cursor (ICO)", "\\x00\\x00[\\x01\\x02]\\x00[^\\x00]\\x00|icns"),
            new Format("an OS/2 bitmap array", "BA.{12}(BM|CI|CP|IC|PT)"),
            new Format("an MNG or JNG picture", "\\x8aMNG|\\x8bJNG"),
            new Format("a DjVu document", "AT&TFORM"),
            new Format("a PDF document", "%PDF-"),
            new Format("an SVG drawing", "<svg"));

    private ForeignFormats() {}

    /** With its article. */
    public static Optional<String> name(byte[] file) {
        String start = Bytes.text(file, 0, Math.min(file.length, START_BYTES));
        return FORMATS.stream()
                .filter(format -> format.start().matcher(start).lookingAt())
                .map(Format::name)
                .findFirst();
    }
}
