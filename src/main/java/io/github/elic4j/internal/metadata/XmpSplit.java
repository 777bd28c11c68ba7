package io.github.elic4j.internal.metadata;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.w3c.dom.Node;

/** A packet too large for a JPEG's segment, as a main packet and an extension. Many programs read only the first, so it gets all the small properties. */
public record XmpSplit(byte[] main, byte[] extension) {
    /** What the main packet needs to name its extension. */
    private static final int POINTER_BYTES = 200;

    /** The extension is empty if the packet fits in {@code room} bytes. The main packet is, if nothing can be split off. */
    public static XmpSplit of(byte[] packet, int room) {
        if (packet.length <= room) {
            return new XmpSplit(packet, new byte[0]);
        }
        // Sizes are only estimated, so a second try asks for less.
        for (int budget = room; budget > room / 16; budget /= 2) {
            XmpTree main = XmpTree.of(packet);
            XmpTree extension = XmpTree.of(packet);
            if (main == null || extension == null) {
                break;
            }
            share(main, extension, budget);
            if (main.bytes().length + POINTER_BYTES <= room) {
                return new XmpSplit(main.bytes(), withoutWrapper(extension.bytes()));
            }
        }
        return new XmpSplit(new byte[0], packet);
    }

    /** Leaves each property in one of two trees of the same packet. */
    private static void share(XmpTree main, XmpTree extension, int budget) {
        List<Node> here = main.topProperties();
        List<Node> there = extension.topProperties();
        int[] sizes = here.stream().mapToInt(XmpSplit::size).toArray();
        long used = 0;
        for (int i : IntStream.range(0, sizes.length)
                .boxed()
                .sorted(Comparator.comparingInt(i -> sizes[i]))
                .toList()) {
            used += sizes[i];
            if (used <= budget) {
                extension.remove(there.get(i));
            } else {
                main.remove(here.get(i));
            }
        }
    }

    private static int size(Node node) {
        int size = 2 * node.getNodeName().length()
                + Objects.requireNonNullElse(node.getNodeValue(), "").length();
        for (int i = 0; node.hasAttributes() && i < node.getAttributes().getLength(); i++) {
            size += size(node.getAttributes().item(i));
        }
        for (Node child = node.getFirstChild();
                child != null && node.getNodeValue() == null;
                child = child.getNextSibling()) {
            size += size(child);
        }
        return size;
    }

    private static byte[] withoutWrapper(byte[] packet) {
        return Bytes.of(Bytes.text(packet).replaceAll("<\\?xpacket[^<>]{0,200}>", ""));
    }
}
