package io.github.elic4j.internal.metadata;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/** Moves the faces and other regions that XMP marks: the Metadata Working Group's, ACDSee's, Microsoft's and IPTC's. */
final class XmpRegions {
    private static final Pattern SIGN = Pattern.compile("/sType/Area#|/sType/Area\"|/t/Region#|RegionBoundary");

    private static final Pattern CROP = Pattern.compile("HasCrop(=.|>)True");

    private final XmpTree tree;
    private final Move move;

    private XmpRegions(XmpTree tree, Move move) {
        this.tree = tree;
        this.move = move;
    }

    static byte[] moved(byte[] packet, Move move) {
        return XmpTree.edited(packet, SIGN, tree -> new XmpRegions(tree, move).moveAll());
    }

    /** Without the crop that Lightroom is yet to apply, whose corners and angle are of the picture as it was stored. */
    static byte[] withoutCrop(byte[] packet) {
        return XmpTree.edited(
                packet,
                CROP,
                tree -> tree.topProperties().stream()
                        .filter(node -> XmpTree.namespace(node).contains("/camera-raw-settings/")
                                && node.getLocalName().contains("Crop"))
                        .forEach(tree::remove));
    }

    private void moveAll() {
        for (Node property : tree.properties()) {
            if (property.getLocalName().equals("AppliedToDimensions") && !moveDimensions(property)) {
                return;
            }
        }
        for (Node x : tree.firstOfEach(node ->
                node.getLocalName().equals("x") && XmpTree.namespace(node).contains("/sType/Area"))) {
            Map<String, Node> area = XmpTree.siblings(x);
            moveBox(area, List.of("x", "y", "w", "h"), false, isPixels(area.get("unit")));
        }
        for (Node unit : tree.firstOfEach(node -> node.getLocalName().equals("rbUnit"))) {
            moveBoundary(XmpTree.siblings(unit), isPixels(unit));
        }
        for (Node rectangle : tree.firstOfEach(node -> node.getLocalName().equals("Rectangle")
                && XmpTree.namespace(node).endsWith("/t/Region#"))) {
            moveRectangle(rectangle);
        }
    }

    /** Returns false if they are the upright picture's already: some programs mark the picture as it is shown. */
    private boolean moveDimensions(Node dimensions) {
        List<Node> fields = XmpTree.fields(dimensions);
        Map<String, Node> size = fields.isEmpty() ? Map.of() : XmpTree.siblings(fields.get(0));
        double wider = XmpTree.number(size.get("w")) - XmpTree.number(size.get("h"));
        if (move.turn().swapsSides() && wider * (move.width() - move.height()) > 0) {
            return false;
        }
        set(size.get("w"), move.width());
        set(size.get("h"), move.height());
        return true;
    }

    private void moveBoundary(Map<String, Node> boundary, boolean pixels) {
        List<String> names = List.of("rbX", "rbY", "rbW", "rbH");
        moveBox(boundary, names, true, pixels);
        // A circle's radius is measured along the width.
        double scale = (double) Math.max(move.width(), move.height()) / Math.max(move.oldWidth(), move.oldHeight());
        set(
                boundary.get("rbRx"),
                XmpTree.number(boundary.get("rbRx")) * scale * (pixels ? 1 : (double) move.oldWidth() / move.width()));
        Node vertices = boundary.get("rbVertices");
        Set<Node> moved = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Node field : vertices == null ? List.<Node>of() : XmpTree.fields(vertices)) {
            if (moved.add(XmpTree.owner(field))) {
                moveBox(XmpTree.siblings(field), names, true, pixels);
            }
        }
    }

    private void moveRectangle(Node rectangle) {
        String[] fields = rectangle.getTextContent().strip().split("\\s*+,\\s*+", 5);
        if (fields.length == 4 && Arrays.stream(fields).allMatch(field -> field.matches("-?\\d{1,9}(\\.\\d{1,40})?"))) {
            double[] box =
                    moved(Arrays.stream(fields).mapToDouble(Double::parseDouble).toArray(), true, false);
            tree.set(rectangle, Arrays.stream(box).mapToObj(Density::decimal).collect(Collectors.joining(", ")));
        }
    }

    /** @param names of x, y, the width and the height; a point has only the first two */
    private void moveBox(Map<String, Node> fields, List<String> names, boolean byCorner, boolean pixels) {
        double[] box = new double[4];
        Arrays.setAll(
                box, i -> i >= 2 && !fields.containsKey(names.get(i)) ? 0 : XmpTree.number(fields.get(names.get(i))));
        double[] moved = moved(box, byCorner, pixels);
        for (int i = 0; i < box.length; i++) {
            set(fields.get(names.get(i)), pixels ? Math.rint(moved[i]) : moved[i]);
        }
    }

    private double[] moved(double[] box, boolean byCorner, boolean pixels) {
        double half = byCorner ? 0.5 : 0;
        double[] centred = {box[0] + half * box[2], box[1] + half * box[3], box[2], box[3]};
        double[] moved = pixels ? move.inPixels(centred) : move.inShares(centred);
        return new double[] {moved[0] - half * moved[2], moved[1] - half * moved[3], moved[2], moved[3]};
    }

    private static boolean isPixels(@Nullable Node unit) {
        return unit != null && unit.getTextContent().strip().equals("pixel");
    }

    private void set(@Nullable Node property, double value) {
        if (property != null && !Double.isNaN(value)) {
            tree.set(property, Density.decimal(value));
        }
    }
}
