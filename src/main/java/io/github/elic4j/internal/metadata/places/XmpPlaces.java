package io.github.elic4j.internal.metadata.places;

import io.github.elic4j.internal.metadata.XmpTree;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/** Takes the place out of XMP, by the names of its properties in any namespace. */
final class XmpPlaces {
    /** How a JPEG starts in Base64. */
    private static final String PICTURE = "/9j/";

    private XmpPlaces() {}

    /**
     * Null if the packet cannot be read.
     *
     * @param outermost false for the packet of a picture within other metadata
     */
    static byte @Nullable [] removedFrom(byte[] packet, boolean outermost) {
        XmpTree tree = XmpTree.of(packet);
        if (tree == null) {
            return null;
        }
        for (Node property : tree.properties()) {
            String value = XmpTree.ownText(property);
            if (PlaceWords.isPlace(property.getLocalName())
                    || XmpTree.namespace(property).contains("/geo/")) {
                tree.remove(property);
            } else if (value.stripLeading().startsWith(PICTURE)) {
                cleanPicture(tree, property, value, outermost);
            } else if (PlaceWords.hasCoordinates(value)) {
                tree.remove(property);
            }
        }
        return tree.bytes();
    }

    private static void cleanPicture(XmpTree tree, Node property, String value, boolean outermost) {
        try {
            byte[] picture = Base64.getMimeDecoder().decode(value);
            byte[] clean = AttachedPlaces.removedFromPicture(picture, outermost);
            if (!Arrays.equals(clean, picture)) {
                tree.set(property, Base64.getEncoder().encodeToString(clean));
            }
        } catch (IllegalArgumentException notBase64) {
            tree.remove(property);
        }
    }
}
