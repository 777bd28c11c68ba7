package io.github.elic4j.internal.formats.jpeg;

import java.util.List;

/**
 * What a scan's header says, and what was in force when it began.
 *
 * @param start where its coded data starts
 * @param first the first coefficient that it holds, in zigzag order, where 0 is a block's mean (DC) and the rest are AC
 * @param lackedBits how many low bits the coefficients lacked before it, or 0 if it is their first scan
 * @param lacksBits and how many they lack after it
 * @param restartInterval the units between restart markers, or 0 if there are none
 */
record Scan(int start, List<Member> members, int first, int last, int lackedBits, int lacksBits, int restartInterval) {
    /** A component's place in the frame, and its tables. */
    record Member(int component, HuffmanCode dc, HuffmanCode ac) {}

    int[] components() {
        int[] components = new int[members.size()];
        for (int i = 0; i < components.length; i++) {
            components[i] = members.get(i).component();
        }
        return components;
    }

    /** A bit for each coefficient that it holds. */
    long band() {
        return -1L << first & -1L >>> Blocks.SIZE - 1 - last;
    }
}
