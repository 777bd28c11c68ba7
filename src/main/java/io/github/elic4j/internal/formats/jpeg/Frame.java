package io.github.elic4j.internal.formats.jpeg;

import io.github.elic4j.internal.metadata.attachments.JpegSegment;

/**
 * How a picture is cut into blocks of 8x8 samples. A unit (the standard's MCU) is the few blocks of each component that cover the same pixels. The blocks
 * in a row of units are numbered by component, and then row by row.
 */
final class Frame {
    private static final int PROGRESSIVE = 0xc2;
    private static final int SIDE = 8;

    private final JpegSegment segment;
    private final int width;
    private final int height;

    /** For each component: its name, and its blocks across and down a unit. */
    private final int[] names;

    private final int[] across;
    private final int[] down;
    private final int unitWidth;
    private final int unitHeight;

    Frame(byte[] file, JpegSegment segment) {
        this.segment = segment;
        int at = segment.dataAt();
        height = JpegSegment.shortAt(file, at + 1);
        width = JpegSegment.shortAt(file, at + 3);
        names = new int[file[at + 5] & 255];
        across = new int[names.length];
        down = new int[names.length];
        int widest = 1;
        int tallest = 1;
        for (int i = 0; i < names.length; i++) {
            names[i] = file[at + 6 + 3 * i] & 255;
            // Sampling is relative, so it means nothing for a single component.
            int sampling = names.length == 1 ? 0 : file[at + 7 + 3 * i];
            across[i] = Math.max(1, sampling >> 4 & 15);
            down[i] = Math.max(1, sampling & 15);
            widest = Math.max(widest, across[i]);
            tallest = Math.max(tallest, down[i]);
        }
        unitWidth = SIDE * widest;
        unitHeight = SIDE * tallest;
    }

    JpegSegment segment() {
        return segment;
    }

    boolean isProgressive() {
        return segment.marker() == PROGRESSIVE;
    }

    long area() {
        return (long) width * height;
    }

    int components() {
        return names.length;
    }

    int name(int component) {
        return names[component];
    }

    /** Rows of units. */
    int rows() {
        return Math.ceilDiv(height, unitHeight);
    }

    private int columns() {
        return Math.ceilDiv(width, unitWidth);
    }

    /** How many blocks a unit has of the first so many components. */
    int unitBlocks(int components) {
        int blocks = 0;
        for (int i = 0; i < components; i++) {
            blocks += across[i] * down[i];
        }
        return blocks;
    }

    int rowBlocks() {
        return columns() * unitBlocks(names.length);
    }

    /**
     * The order in which a scan codes a row's blocks.
     *
     * @param blocks their numbers
     * @param owners for each block of a unit, its component's place in the scan
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Order(int[] blocks, int[] owners) {}

    /** Several components go unit by unit. One alone goes block by block, and leaves out those that only fill a unit. */
    Order order(int[] components, int row) {
        if (components.length == 1) {
            return alone(components[0], row);
        }
        int perUnit = 0;
        for (int component : components) {
            perUnit += across[component] * down[component];
        }
        int columns = columns();
        Order order = new Order(new int[columns * perUnit], new int[perUnit]);
        int inUnit = 0;
        for (int owner = 0; owner < components.length; owner++) {
            int wide = across[components[owner]];
            for (int i = 0; i < wide * down[components[owner]]; i++, inUnit++) {
                order.owners[inUnit] = owner;
                int first = columns * (unitBlocks(components[owner]) + i / wide * wide) + i % wide;
                for (int column = 0; column < columns; column++) {
                    order.blocks[column * perUnit + inUnit] = first + column * wide;
                }
            }
        }
        return order;
    }

    private Order alone(int component, int row) {
        int wide = Math.ceilDiv(width * across[component], unitWidth);
        int tall = Math.ceilDiv(height * down[component], unitHeight);
        int[] blocks = new int[wide * Math.min(down[component], tall - row * down[component])];
        int first = columns() * unitBlocks(component);
        int stride = columns() * across[component];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = first + i / wide * stride + i % wide;
        }
        return new Order(blocks, new int[1]);
    }
}
