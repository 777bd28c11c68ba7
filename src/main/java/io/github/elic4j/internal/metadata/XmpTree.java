package io.github.elic4j.internal.metadata;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Attr;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An XMP packet as XML, for edits that depend on its structure. A property is a node: RDF lets it be an attribute or an element. */
public final class XmpTree {
    private static final String RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
    private static final Set<String> SYNTAX =
            Set.of(RDF, "adobe:ns:meta/", XMLConstants.XMLNS_ATTRIBUTE_NS_URI, XMLConstants.XML_NS_URI);

    /** Tags and attributes. It keeps the tree under about 50 MB. */
    private static final int MAX_NODES = 300_000;

    private final byte[] packet;
    private final Document document;
    private boolean changed;

    private XmpTree(byte[] packet, Document document) {
        this.packet = packet;
        this.document = document;
    }

    /** Null if the packet is not well formed, or has too many nodes. */
    public static @Nullable XmpTree of(byte[] packet) {
        String text = Bytes.text(packet);
        if (text.replace("=\"", "<")
                        .replace("='", "<")
                        .chars()
                        .filter(c -> c == '<')
                        .count()
                > MAX_NODES) {
            return null;
        }
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", "100");
            // Later JDKs lower these three below what Lightroom and phones write.
            factory.setAttribute("jdk.xml.elementAttributeLimit", "2000");
            factory.setAttribute("jdk.xml.maxGeneralEntitySizeLimit", "0");
            factory.setAttribute("jdk.xml.totalEntitySizeLimit", "0");
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            // Programs pad a packet with zeros, which XML forbids.
            int start = Math.max(0, text.indexOf('<'));
            return new XmpTree(
                    packet,
                    builder.parse(
                            new ByteArrayInputStream(packet, start, Math.max(0, text.lastIndexOf('>') + 1 - start))));
        } catch (SAXException | IOException e) {
            return null;
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The packet after an edit. One that does not hold {@code sign}, or is not well formed, stays as it is. */
    static byte[] edited(byte[] packet, Pattern sign, Consumer<XmpTree> edit) {
        XmpTree tree = sign.matcher(Bytes.text(packet)).find() ? of(packet) : null;
        if (tree == null) {
            return packet;
        }
        edit.accept(tree);
        return tree.bytes();
    }

    /** Every property, and every field of a structure, in the packet's order. */
    public List<Node> properties() {
        List<Node> found = new ArrayList<>();
        collect(document.getDocumentElement(), true, found);
        return found;
    }

    /** Those that describe the picture itself. */
    List<Node> topProperties() {
        List<Node> found = new ArrayList<>();
        collect(document.getDocumentElement(), false, found);
        return found;
    }

    /** The fields of a structure. */
    static List<Node> fields(Node structure) {
        List<Node> found = new ArrayList<>();
        collect(structure, false, found);
        return found;
    }

    private static void collect(Node parent, boolean deep, List<Node> found) {
        NamedNodeMap attributes = parent.getAttributes();
        for (int i = 0; attributes != null && i < attributes.getLength(); i++) {
            if (!SYNTAX.contains(namespace(attributes.item(i)))) {
                found.add(attributes.item(i));
            }
        }
        for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element) {
                boolean property = !SYNTAX.contains(namespace(child));
                if (property) {
                    found.add(child);
                }
                if (deep || !property) {
                    collect(child, deep, found);
                }
            }
        }
    }

    public static String namespace(Node property) {
        return Objects.requireNonNullElse(property.getNamespaceURI(), "");
    }

    /** The element that a property stands in. */
    static Node owner(Node property) {
        return property instanceof Attr attribute ? attribute.getOwnerElement() : property.getParentNode();
    }

    /** The fields that stand in the same element as this one, by their names. */
    static Map<String, Node> siblings(Node field) {
        Map<String, Node> named = new HashMap<>();
        fields(owner(field)).forEach(sibling -> named.putIfAbsent(sibling.getLocalName(), sibling));
        return named;
    }

    /** One field of each structure that has a field which passes the test, so that none is worked on twice. */
    List<Node> firstOfEach(Predicate<Node> test) {
        Set<Node> owners = Collections.newSetFromMap(new IdentityHashMap<>());
        return properties().stream()
                .filter(node -> test.test(node) && owners.add(owner(node)))
                .toList();
    }

    /** The text of a property, or of the items that it lists, without that of any fields. */
    public static String ownText(Node property) {
        StringBuilder text = new StringBuilder();
        for (Node child = property.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child.getNodeValue() != null) {
                text.append(child.getNodeValue());
            } else if (SYNTAX.contains(namespace(child))) {
                text.append(ownText(child)).append(' ');
            }
        }
        return text.toString();
    }

    /** NaN if the property is absent or no number. */
    static double number(@Nullable Node property) {
        String text = property == null ? "" : property.getTextContent().strip();
        return text.matches("[-+]?(\\d{1,10}(\\.\\d{0,40})?|\\.\\d{1,40})([eE]-\\d{1,2})?")
                ? Double.parseDouble(text)
                : Double.NaN;
    }

    public void set(Node property, String value) {
        property.setTextContent(value);
        changed = true;
    }

    public void remove(Node property) {
        Node owner = owner(property);
        if (property instanceof Attr attribute && owner instanceof Element element) {
            element.removeAttributeNode(attribute);
        } else if (owner != null) {
            owner.removeChild(property);
        }
        changed = true;
    }

    /** The packet as it came, if nothing has changed. */
    public byte[] bytes() {
        if (!changed) {
            return packet;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
            writer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
            writer.setOutputProperty(OutputKeys.METHOD, "xml");
            writer.transform(
                    new DOMSource(document), new StreamResult(new OutputStreamWriter(out, StandardCharsets.UTF_8)));
        } catch (TransformerException e) {
            throw new IllegalStateException(e);
        }
        return out.toByteArray();
    }
}
