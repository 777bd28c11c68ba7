package io.github.elic4j.internal.metadata;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.w3c.dom.Node;

/** What XMP says of the pictures and the video that follow a phone's JPEG, and of the depth map that it may hold itself. */
public final class XmpAttachments {
    private static final String GOOGLE = "http://ns.google.com/photos/";
    private static final Pattern SIGN = Pattern.compile("ns\\.google\\.com/photos/|hdr-gain-map|HDRGainMap");

    /** The directories of Google's Container and Dynamic Depth, and Adobe's and Apple's gain maps. */
    private static final Pattern OF_PICTURES =
            Pattern.compile(".*(/photos/1\\.0/container|/photos/dd/1\\.0/|/hdr-gain-map/|/HDRGainMap/).*");

    private static final Pattern INSIDE = Pattern.compile(Pattern.quote(GOOGLE) + "1\\.0/(depthmap|image)/");

    private XmpAttachments() {}

    /** The packet for a file that nothing follows. */
    public static byte[] withoutAny(byte[] packet) {
        return following(packet, List.of(), false, false);
    }

    /**
     * The packet for a JPEG and what follows it.
     *
     * @param growth for each attached picture, the bytes that it has gained since the packet was written
     * @param others whether bytes of no known kind follow too, such as a depth map that is a PNG
     */
    public static byte[] following(byte[] packet, List<Integer> growth, boolean video, boolean others) {
        return XmpTree.edited(packet, SIGN, tree -> {
            Iterator<Integer> pictures = growth.iterator();
            boolean listsAny = false;
            for (Node mime : tree.firstOfEach(node -> node.getLocalName().equals("Mime") && isOfPictures(node))) {
                listsAny |= follow(tree, mime, pictures, video, others);
            }
            for (Node property : tree.topProperties()) {
                String name = property.getLocalName();
                boolean ofVideo = XmpTree.namespace(property).startsWith(GOOGLE)
                        && (name.startsWith("MotionPhoto") || name.startsWith("MicroVideo"));
                boolean directory = XmpTree.namespace(property).startsWith(GOOGLE);
                if (ofVideo ? !video : isOfPictures(property) && growth.isEmpty() && !(directory && listsAny)) {
                    tree.remove(property);
                }
            }
        });
    }

    private static boolean isOfPictures(Node property) {
        return OF_PICTURES.matcher(XmpTree.namespace(property)).matches();
    }

    /** Brings one item of a directory up to date, and returns whether it stays as an attachment. The first, which is the picture itself, has no length. */
    private static boolean follow(XmpTree tree, Node mime, Iterator<Integer> pictures, boolean video, boolean others) {
        Map<String, Node> item = XmpTree.siblings(mime);
        Node length = item.get("Length");
        Node semantic = item.get("Semantic");
        if (length == null
                || !(XmpTree.number(length) > 0)
                || (semantic != null && semantic.getTextContent().equals("Primary"))) {
            return false;
        }
        boolean picture = mime.getTextContent().equals("image/jpeg");
        if (picture && pictures.hasNext()) {
            int gained = pictures.next();
            if (gained != 0) {
                tree.set(length, Density.decimal(XmpTree.number(length) + gained));
            }
        } else if (picture || !(mime.getTextContent().startsWith("video/") ? video : others)) {
            Node listed = XmpTree.owner(mime);
            while (listed != null && !"li".equals(listed.getLocalName())) {
                listed = listed.getParentNode();
            }
            if (listed != null) {
                tree.remove(listed);
            }
            return false;
        }
        return true;
    }

    /** Without a depth map or a second picture inside the packet. It is the same array if there was none. */
    static byte[] withoutInnerPictures(byte[] packet) {
        return XmpTree.edited(
                packet,
                INSIDE,
                tree -> tree.topProperties().stream()
                        .filter(property ->
                                INSIDE.matcher(XmpTree.namespace(property)).matches())
                        .forEach(tree::remove));
    }
}
