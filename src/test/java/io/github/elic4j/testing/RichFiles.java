package io.github.elic4j.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.internal.formats.JdkPlugins;
import io.github.elic4j.internal.metadata.Bytes;
import io.github.elic4j.internal.metadata.Exif;
import io.github.elic4j.internal.metadata.Ifd;
import io.github.elic4j.internal.metadata.Photoshop;
import io.github.elic4j.internal.metadata.Tags;
import io.github.elic4j.internal.metadata.attachments.JpegSegment;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.plugins.tiff.TIFFDirectory;
import javax.imageio.plugins.tiff.TIFFField;
import javax.imageio.plugins.tiff.TIFFTag;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Files with every kind of metadata, built byte by byte. Each place in them is "Paris" or has the latitude 48.8584. */
public final class RichFiles {
    public static final int WIDTH = 48;
    public static final int HEIGHT = 32;
    public static final byte[] IPTC =
            join(record(25, "coffee"), record(90, "Paris"), record(116, "(c) Studio"), record(120, "Morning cups"));

    private RichFiles() {}

    public static byte[] join(byte[]... pieces) {
        return Bytes.join(List.of(pieces));
    }

    private static byte[] record(int number, String value) {
        return Bytes.of("\34\2" + (char) number + "\0" + (char) value.length() + value);
    }

    public static byte[] plain(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, format, out);
        return out.toByteArray();
    }

    public static byte[] segment(int marker, String header, byte[] data) {
        int length = 2 + header.length() + data.length;
        return join(new byte[] {-1, (byte) marker, (byte) (length >> 8), (byte) length}, Bytes.of(header), data);
    }

    /** With more segments after its JFIF segment. */
    public static byte[] jpeg(BufferedImage image, byte[]... segments) throws IOException {
        byte[] plain = plain(image, "jpeg");
        return join(Arrays.copyOf(plain, 20), join(segments), Bytes.from(plain, 20));
    }

    public static byte[] chunk(String type, byte[] data) {
        byte[] body = join(Bytes.of(type), data);
        CRC32 crc = new CRC32();
        crc.update(body);
        return ByteBuffer.allocate(body.length + 8)
                .putInt(data.length)
                .put(body)
                .putInt((int) crc.getValue())
                .array();
    }

    /** With more chunks after its header. */
    public static byte[] png(BufferedImage image, byte[]... chunks) throws IOException {
        byte[] plain = plain(image, "png");
        return join(Arrays.copyOf(plain, 33), join(chunks), Bytes.from(plain, 33));
    }

    /** Prefixes stand for the usual namespaces. The description is the attributes, a {@code >}, and the elements. */
    public static byte[] xmp(String description) {
        return ("<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description"
                        + " xmlns:dc='http://purl.org/dc/elements/1.1/' xmlns:ps='http://ns.adobe.com/photoshop/1.0/'"
                        + " xmlns:exif='http://ns.adobe.com/exif/1.0/' xmlns:ext='http://iptc.org/std/Iptc4xmpExt/2008-02-29/'"
                        + " xmlns:mwg='http://www.metadataworkinggroup.com/schemas/regions/' xmlns:a='http://ns.adobe.com/xmp/sType/Area#'"
                        + " xmlns:d='http://ns.adobe.com/xap/1.0/sType/Dimensions#' xmlns:ms='http://ns.microsoft.com/photo/1.2/t/Region#'"
                        + " xmlns:cam='http://ns.google.com/photos/1.0/camera/' xmlns:c='http://ns.google.com/photos/1.0/container/'"
                        + " xmlns:i='http://ns.google.com/photos/1.0/container/item/' xmlns:depth='http://ns.google.com/photos/1.0/depthmap/'"
                        + " xmlns:gm='http://ns.adobe.com/hdr-gain-map/1.0/' " + description
                        + "</rdf:Description></rdf:RDF></x:xmpmeta>")
                .getBytes(UTF_8);
    }

    /** With a date, a copyright, a subject at (12, 8), and the place in a GPS directory, a comment and a maker's note. */
    public static byte[] exif(int orientation) {
        Tags gps = new Tags(ByteOrder.BIG_ENDIAN);
        gps.put(0x1c, Ifd.UNDEFINED, 13, Bytes.of("ASCII\0\0\0Paris"));
        Tags details = new Tags(ByteOrder.BIG_ENDIAN);
        details.put(0x9003, Ifd.ASCII, 20, Bytes.of("2020:05:06 07:08:09\0"));
        details.putNumbers(0x9214, Ifd.SHORT, 12, 8, 6, 4);
        details.put(0x927c, Ifd.UNDEFINED, 17, Bytes.of("Panasonic\0\0\0Paris"));
        details.put(0x9286, Ifd.UNDEFINED, 20, Bytes.of("ASCII\0\0\0Lat: 48.8584"));
        Tags main = new Tags(ByteOrder.BIG_ENDIAN);
        main.putNumbers(0x112, Ifd.SHORT, orientation);
        main.put(0x8298, Ifd.ASCII, 11, Bytes.of("(c) Studio\0"));
        main.putNumbers(Exif.EXIF_IFD, Ifd.LONG, 100);
        main.putNumbers(Exif.GPS_IFD, Ifd.LONG, 300);
        return ByteBuffer.allocate(340)
                .put(main.block())
                .put(100, details.directory(100))
                .put(300, gps.directory(300))
                .array();
    }

    private static byte[] box(String type, byte[]... content) {
        byte[] data = join(content);
        return ByteBuffer.allocate(8 + data.length)
                .putInt(8 + data.length)
                .put(Bytes.of(type))
                .put(data)
                .array();
    }

    private static byte[] numbers(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    private static byte[] track(String handler, int at, int size) {
        byte[] tables = box(
                "stbl",
                box("stsc", numbers(0, 1, 1, 1, 1)),
                box("stsz", numbers(0, 0, 1, size)),
                box("stco", numbers(0, 1, at)));
        return box("trak", box("mdia", box("hdlr", numbers(0, 0), Bytes.of(handler)), box("minf", tables)));
    }

    /** With the place in a user's box, among Apple's keys, and in a track of its own. */
    public static byte[] video() {
        return join(
                box("ftyp", Bytes.of("mp42"), numbers(0)),
                box("mdat", Bytes.of("frames48.8584")),
                box(
                        "moov",
                        track("vide", 24, 6),
                        track("meta", 30, 7),
                        box(
                                "udta",
                                box("©xyz", Bytes.of("+48.8584+002.2945/")),
                                box("©nam", Bytes.of("Lat: 48.8584")),
                                box("©cpy", Bytes.of("(c) Film"))),
                        box("meta", Bytes.of("com.apple.quicktime.location.name Paris"))));
    }

    /** A quarter of the picture's size, and bright in its top left quarter alone. */
    public static byte[] gainMap() throws IOException {
        BufferedImage map = Samples.drawn(
                WIDTH / 2,
                HEIGHT / 2,
                BufferedImage.TYPE_BYTE_GRAY,
                (x, y) -> x < WIDTH / 4 && y < HEIGHT / 4 ? -1 : 0xff000000);
        return jpeg(map, segment(0xe1, JpegSegment.XMP, xmp("gm:GainMapMax='2' ps:City='Paris'>")));
    }

    /** Samsung's trailer, with a time and the network's country. */
    public static byte[] samsung() {
        byte[] blocks = Bytes.of("\0\0\1\n\16\0\0\0Image_UTC_Data1600000000000" + "\0\0\241\n\10\0\0\0MCC_DataParis");
        return join(
                blocks,
                Bytes.of("SEFHe\0\0\0\2\0\0\0" + "\0\0\1\n\70\0\0\0\43\0\0\0" + "\0\0\241\n\25\0\0\0\25\0\0\0"
                        + "\44\0\0\0SEFT"));
    }

    /** A phone's JPEG at 300 dots per inch, with a gain map, a video, and the rest. */
    public static byte[] phone(int orientation) throws IOException {
        String item = "<rdf:li rdf:parseType='Resource'><c:Item i:Semantic='%s' i:Mime='%s' i:Length='%d'/></rdf:li>";
        byte[] xmp = xmp(
                "gm:Version='1.0' cam:MotionPhoto='1' dc:rights='(c) Studio' exif:GPSLatitude='48.8584N'><ps:State>Paris</ps:State>"
                        + "<ext:LocationShown><rdf:Bag><rdf:li ext:WorldRegion='Paris'/></rdf:Bag></ext:LocationShown><c:Directory><rdf:Seq>"
                        + item.formatted("Primary", "image/jpeg", 0)
                        + item.formatted("GainMap", "image/jpeg", gainMap().length)
                        + item.formatted("MotionPhoto", "video/mp4", video().length) + "</rdf:Seq></c:Directory>");
        Tags index = new Tags(ByteOrder.BIG_ENDIAN);
        index.put(0xb002, Ifd.UNDEFINED, 32, numbers(0x30000, 0, 0, 0, 0, gainMap().length, 0, 0));
        byte[] jpeg = jpeg(
                Samples.photo(WIDTH, HEIGHT),
                segment(0xe1, Exif.PREFIX, exif(orientation)),
                segment(0xe1, JpegSegment.XMP, xmp),
                segment(0xe2, JpegSegment.MULTI_PICTURE, index.block()),
                segment(0xe6, "Drone", Bytes.of("Paris")),
                segment(0xed, "Photoshop 3.0\0", Photoshop.joined(IPTC, Bytes.of("8BIM\4\13\0\0\0\0\0\4link"))),
                segment(0xfe, "", "Zoë was here".getBytes(UTF_8)));
        ByteBuffer.wrap(jpeg).put(13, new byte[] {1, 1, 44, 0, (byte) 150});
        return join(jpeg, gainMap(), video());
    }

    /** A PNG at 144 dots per inch, with texts of each kind, and private chunks that may and may not be copied. */
    public static byte[] drawing() throws IOException {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(deflated)) {
            out.write(Bytes.of(
                    "\nIPTC profile\n " + IPTC.length + "\n" + HexFormat.of().formatHex(IPTC) + "\n"));
        }
        return png(
                Samples.photo(WIDTH, HEIGHT),
                chunk("pHYs", join(numbers(5669, 5669), new byte[] {1})),
                chunk("tEXt", Bytes.of("Copyright\0© Studio")),
                chunk("iTXt", "Title\0\0\0ja\0題\0朝の一杯".getBytes(UTF_8)),
                chunk("tEXt", Bytes.of("exif:GPSLatitude\00048.8584")),
                chunk("tEXt", Bytes.of("Comment\0near 48.8584, 2.2945")),
                chunk("zTXt", join(Bytes.of("Raw profile type iptc\0\0"), deflated.toByteArray())),
                chunk("prVt", Bytes.of("Paris")),
                chunk("caBX", Bytes.of("a signature")));
    }

    /** A TIFF at 600 dots per inch, with a page name and georeferencing. The JDK writes it. */
    public static byte[] map() throws IOException {
        return map(Samples.photo(WIDTH, HEIGHT));
    }

    public static byte[] map(BufferedImage image) throws IOException {
        return tiff(
                image,
                field(282, TIFFTag.TIFF_RATIONAL, 1, new long[][] {{600, 1}}),
                field(283, TIFFTag.TIFF_RATIONAL, 1, new long[][] {{600, 1}}),
                field(296, TIFFTag.TIFF_SHORT, 1, new char[] {2}),
                field(285, TIFFTag.TIFF_ASCII, 1, new String[] {"Sheet 7"}),
                field(33922, TIFFTag.TIFF_DOUBLE, 6, new double[] {0, 0, 0, 2.2945, 48.8584, 0}),
                field(34737, TIFFTag.TIFF_ASCII, 1, new String[] {"Paris|"}));
    }

    public static byte[] tiff(BufferedImage image, TIFFField... fields) throws IOException {
        ImageWriter writer = JdkPlugins.among(ImageIO.getImageWritersByFormatName("tiff"), "TIFF");
        TIFFDirectory tags = TIFFDirectory.createFromMetadata(
                writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), writer.getDefaultWriteParam()));
        Arrays.stream(fields).forEach(tags::addTIFFField);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
            writer.setOutput(stream);
            writer.write(new IIOImage(image, null, tags.getAsMetadata()));
        }
        return out.toByteArray();
    }

    public static TIFFField field(int tag, int type, int count, Object values) {
        return new TIFFField(new TIFFTag("tag" + tag, tag, 1 << type), type, count, values);
    }
}
