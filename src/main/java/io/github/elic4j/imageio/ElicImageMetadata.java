package io.github.elic4j.imageio;

import io.github.elic4j.ImageInfo;
import io.github.elic4j.Metadata;
import io.github.elic4j.internal.metadata.MetadataEdits;
import java.awt.image.BufferedImage;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataFormatImpl;
import javax.imageio.metadata.IIOMetadataNode;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/** A picture's {@link Metadata} as ImageIO passes it from a reader to a writer. Read-only. */
public final class ElicImageMetadata extends IIOMetadata {
    private final Metadata metadata;
    private final @Nullable ImageInfo info;

    /** For a write. The profile is not used: it comes from the image, which a read may have converted. */
    public ElicImageMetadata(Metadata metadata) {
        this(metadata, null);
    }

    ElicImageMetadata(Metadata metadata, @Nullable ImageInfo info) {
        this.metadata = metadata;
        this.info = info;
        standardFormatSupported = true;
    }

    public Metadata metadata() {
        return metadata;
    }

    /** What to write with a picture. One of another size than was read may be a cut of it, which a video or a map would give away. */
    Metadata suitedTo(BufferedImage picture) {
        Metadata own = metadata.withIccProfile(null);
        return info == null ? own : MetadataEdits.resized(own, info, picture.getWidth(), picture.getHeight());
    }

    @Override
    public Node getAsTree(String formatName) {
        if (!IIOMetadataFormatImpl.standardMetadataFormatName.equals(formatName)) {
            throw new IllegalArgumentException("no such metadata format: " + formatName);
        }
        return getStandardTree();
    }

    @Override
    protected @Nullable IIOMetadataNode getStandardChromaNode() {
        if (info == null) {
            return null;
        }
        int channels = (info.grey() ? 1 : 3) + (info.alpha() ? 1 : 0);
        return parent(
                "Chroma",
                leaf("ColorSpaceType", "name", info.grey() ? "GRAY" : "RGB"),
                leaf("NumChannels", "value", String.valueOf(channels)));
    }

    @Override
    protected IIOMetadataNode getStandardCompressionNode() {
        boolean exact = info != null && info.coding() == ImageInfo.Coding.EXACT;
        return parent(
                "Compression",
                leaf("CompressionTypeName", "value", "ELIC"),
                leaf("Lossless", "value", exact ? "TRUE" : "FALSE"));
    }

    @Override
    protected @Nullable IIOMetadataNode getStandardTransparencyNode() {
        return info == null
                ? null
                : parent("Transparency", leaf("Alpha", "value", info.alpha() ? "nonpremultiplied" : "none"));
    }

    private static IIOMetadataNode parent(String name, Node... children) {
        IIOMetadataNode node = new IIOMetadataNode(name);
        for (Node child : children) {
            node.appendChild(child);
        }
        return node;
    }

    private static Node leaf(String name, String attribute, String value) {
        IIOMetadataNode node = new IIOMetadataNode(name);
        node.setAttribute(attribute, value);
        return node;
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public void mergeTree(String formatName, Node root) {
        throw new IllegalStateException("the metadata is read-only");
    }

    @Override
    public void reset() {
        throw new IllegalStateException("the metadata is read-only");
    }
}
