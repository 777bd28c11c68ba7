package io.github.elic4j.internal.formats.lossy;

import java.util.Arrays;

/** What the first partition says before its macroblocks: segments, loop filter, quantisers and probabilities. */
final class FrameHeader {
    private static final int SEGMENTS = 4;
    private static final int[] SEGMENT_TREE = {2, 4, 0, -1, -2, -3};
    private static final int LAST_STEP = 127;
    private static final int LAST_CHROMA_DC_STEP = 117;
    private static final int MAX_FILTER_LEVEL = 63;

    /** The step of a block's first coefficient, and of the rest. */
    record Step(int dc, int ac) {}

    record Steps(Step luma, Step lumaMeans, Step chroma) {}

    final boolean simpleFilter;
    final int sharpness;
    final int partitions;
    final Steps[] steps = new Steps[SEGMENTS];
    final int[] tokenChances = Vp8Tables.TOKEN_CHANCES.clone();

    private final BoolReader in;
    private final int[] segmentChances = new int[SEGMENTS - 1];
    private final int filterLevel;
    private final boolean hasSkipFlags;
    private final int skipChance;

    private boolean hasSegmentMap;
    private boolean segmentsAreAbsolute;
    private int[] segmentQuantisers = new int[SEGMENTS];
    private int[] segmentFilterLevels = new int[SEGMENTS];
    private int intraFilterChange;
    private int subblockFilterChange;

    FrameHeader(BoolReader in) {
        this.in = in;
        in.unsigned(2); // There is one colour space, and clamping never does harm.
        if (in.flag()) {
            readSegments();
        }
        simpleFilter = in.flag();
        filterLevel = in.unsigned(6);
        sharpness = in.unsigned(3);
        boolean adjustsFilter = in.flag();
        if (adjustsFilter && in.flag()) {
            // The other three of each are for frames of a video.
            intraFilterChange = in.optionalSigned(4, 6)[0];
            subblockFilterChange = in.optionalSigned(4, 6)[0];
        }
        partitions = 1 << in.unsigned(2);
        readSteps();
        in.flag(); // Whether the next frame keeps these probabilities.
        for (int i = 0; i < tokenChances.length; i++) {
            if (in.read(Vp8Tables.TOKEN_UPDATE_CHANCES[i])) {
                tokenChances[i] = in.unsigned(8);
            }
        }
        hasSkipFlags = in.flag();
        skipChance = hasSkipFlags ? in.unsigned(8) : 0;
    }

    private void readSegments() {
        hasSegmentMap = in.flag();
        segmentsAreAbsolute = true;
        if (in.flag()) {
            segmentsAreAbsolute = in.flag();
            segmentQuantisers = in.optionalSigned(SEGMENTS, 7);
            segmentFilterLevels = in.optionalSigned(SEGMENTS, 6);
        }
        if (hasSegmentMap) {
            Arrays.setAll(segmentChances, i -> in.flag() ? in.unsigned(8) : 255);
        }
    }

    private void readSteps() {
        int base = in.unsigned(7);
        int[] changes = in.optionalSigned(5, 4);
        for (int segment = 0; segment < SEGMENTS; segment++) {
            int index = segmentQuantisers[segment] + (segmentsAreAbsolute ? 0 : base);
            steps[segment] = new Steps(
                    new Step(dc(index + changes[0]), ac(index)),
                    new Step(2 * dc(index + changes[1]), Math.max(8, ac(index + changes[2]) * 155 / 100)),
                    new Step(dc(Math.min(index + changes[3], LAST_CHROMA_DC_STEP)), ac(index + changes[4])));
        }
    }

    private static int dc(int index) {
        return Vp8Tables.DC_STEPS[Math.clamp(index, 0, LAST_STEP)];
    }

    private static int ac(int index) {
        return Vp8Tables.AC_STEPS[Math.clamp(index, 0, LAST_STEP)];
    }

    /** The first field of the next macroblock. */
    int readSegment() {
        return hasSegmentMap ? in.leaf(SEGMENT_TREE, segmentChances, 0) : 0;
    }

    /** Its second: whether it has no coefficients. */
    boolean readSkip() {
        return hasSkipFlags && in.read(skipChance);
    }

    /** The strength of a macroblock's loop filter; 0 for none. */
    int filterLevel(int segment, boolean inSubblocks) {
        int level = segmentFilterLevels[segment]
                + (segmentsAreAbsolute ? 0 : filterLevel)
                + intraFilterChange
                + (inSubblocks ? subblockFilterChange : 0);
        return filterLevel == 0 ? 0 : Math.clamp(level, 0, MAX_FILTER_LEVEL);
    }
}
