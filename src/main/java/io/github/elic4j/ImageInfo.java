package io.github.elic4j;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What the header of an .elic file says.
 *
 * @param version of the file format
 * @param grey whether the picture has one colour band
 * @param quality from 0 to 100; empty for an exact picture and for a single-rate model
 * @param quantiser empty for an exact picture
 * @param modelHash the {@link ElicModel#hash()} that decoding needs; empty for an exact picture, which needs no model
 * @param tileSize pixels along the side of a tile
 * @param payloadBytes the range-coded colour alone: no header, checksums, corrections or alpha
 */
public record ImageInfo(
        int version,
        int width,
        int height,
        boolean grey,
        boolean alpha,
        Coding coding,
        OptionalDouble quality,
        Optional<Quantiser> quantiser,
        Optional<String> modelHash,
        int tileSize,
        int tiles,
        boolean hasIccProfile,
        boolean hasExif,
        boolean hasXmp,
        long payloadBytes,
        long fileBytes) {
    /** How the colour is stored. Alpha is always exact. */
    public enum Coding {
        /** Through the network alone. */
        NETWORK,
        /** Through the network, with corrections for the blocks that it could not carry. */
        CORRECTED,
        /** Without loss, because that was smaller. */
        EXACT
    }
}
