package io.github.elic4j.internal.lossless;

import java.util.Arrays;

/** The distinct pixels of a picture, for as long as they are few. */
final class Palette {
    static final int MAX_SIZE = 256;

    private static final int SLOT_BITS = 10;
    private static final int EMPTY = -1;

    private final int[] slots = new int[1 << SLOT_BITS];
    private final int[] indices = new int[1 << SLOT_BITS];
    private int size;

    Palette() {
        Arrays.fill(slots, EMPTY);
    }

    /** Stops counting once there are more than {@code limit}, which is at most {@link #MAX_SIZE}. */
    void addAll(Plane plane, int limit) {
        int last = EMPTY;
        for (int y = 0; y < plane.height && size <= limit; y++) {
            for (int at = plane.index(0, y), end = at + plane.width; at < end && size <= limit; at++) {
                if (plane.pixels[at] != last) {
                    last = plane.pixels[at];
                    int slot = slotOf(last);
                    size += slots[slot] == EMPTY ? 1 : 0;
                    slots[slot] = last;
                }
            }
        }
    }

    int size() {
        return size;
    }

    /** Replaces each pixel by its index, and returns the entries as one row, dark to light so that indices predict. */
    Plane index(Plane plane) {
        long[] sorted = new long[size];
        int count = 0;
        for (int pixel : slots) {
            if (pixel != EMPTY) {
                long brightness = 2L * (pixel & 0xff) + (pixel >> 8 & 0xff) + (pixel >> 16);
                sorted[count++] = brightness << Integer.SIZE | pixel;
            }
        }
        Arrays.sort(sorted);
        Plane entries = new Plane(size, 1);
        for (int i = 0; i < size; i++) {
            entries.pixels[entries.index(i, 0)] = (int) sorted[i];
            indices[slotOf((int) sorted[i])] = i;
        }
        for (int y = 0; y < plane.height; y++) {
            for (int at = plane.index(0, y), end = at + plane.width; at < end; at++) {
                plane.pixels[at] = indices[slotOf(plane.pixels[at])];
            }
        }
        return entries;
    }

    private int slotOf(int pixel) {
        int slot = pixel * 0x9e3779b1 >>> Integer.SIZE - SLOT_BITS;
        while (slots[slot] != EMPTY && slots[slot] != pixel) {
            slot = slot + 1 & slots.length - 1;
        }
        return slot;
    }
}
