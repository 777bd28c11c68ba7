package io.github.elic4j.rate;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.github.elic4j.internal.evaluation.CurveJson;
import java.util.List;
import java.util.Locale;

/**
 * What a model expects a picture to cost, beside what was really written. It covers the network alone: no alpha,
 * corrections, exact coding or metadata.
 *
 * @param parts z, then each group's two passes, in the order of coding and summed over tiles
 * @param fileBytes the payload with the container's header and checksums
 * @param map where in the picture the serial bits go
 */
public record RateEstimate(int width, int height, List<Part> parts, long fileBytes, BitMap map) {
    /**
     * The cost of z, or of one pass of one group.
     *
     * @param proxyBits what training sees: one parallel pass, with contexts and bits both at round(y)
     * @param parallelBits the same pass, with the bits at the symbols that the quantiser picks for y - μ
     * @param serialBits the closed loop's information content, with probabilities floored at 1e-9
     * @param payloadBytes what the range coder wrote meanwhile
     */
    public record Part(String name, double proxyBits, double parallelBits, double serialBits, long payloadBytes) {}

    public RateEstimate {
        parts = List.copyOf(parts);
    }

    /** For a coder that draws no map. */
    public RateEstimate(int width, int height, List<Part> parts, long fileBytes) {
        this(width, height, parts, fileBytes, new BitMap(0, 0, new double[0]));
    }

    public double proxyBits() {
        return parts.stream().mapToDouble(Part::proxyBits).sum();
    }

    public double parallelBits() {
        return parts.stream().mapToDouble(Part::parallelBits).sum();
    }

    public double serialBits() {
        return parts.stream().mapToDouble(Part::serialBits).sum();
    }

    public long payloadBytes() {
        return parts.stream().mapToLong(Part::payloadBytes).sum();
    }

    /** A table with a row for each part. */
    @Override
    public String toString() {
        StringBuilder table = new StringBuilder(String.format(
                "%-18s %12s %12s %12s %12s %10s%n",
                "part", "proxyBits", "parallelBits", "serialBits", "payloadBytes", "vs serial"));
        parts.forEach(part -> table.append(row(part)));
        return table.append(row(total()))
                .append(String.format(
                        Locale.ROOT, "fileBytes %d (%.4f bits per pixel)", fileBytes, 8.0 * fileBytes / width / height))
                .toString();
    }

    private static String row(Part part) {
        // Whole bytes say nothing about a part of a few bits.
        String gap = part.serialBits < 800
                ? ""
                : String.format(Locale.ROOT, "%+.2f%%", 100 * (8 * part.payloadBytes / part.serialBits - 1));
        return String.format(
                                Locale.ROOT,
                                "%-18s %12.0f %12.0f %12.0f %12d %10s",
                                part.name,
                                part.proxyBits,
                                part.parallelBits,
                                part.serialBits,
                                part.payloadBytes,
                                gap)
                        .stripTrailing()
                + System.lineSeparator();
    }

    /** An object with the totals under the names of their methods, and the same for each of {@code parts}. */
    public String toJson() {
        JsonObject json = new JsonObject();
        json.addProperty("width", width);
        json.addProperty("height", height);
        addCosts(json, total());
        json.addProperty("fileBytes", fileBytes);
        JsonArray rows = new JsonArray();
        for (Part part : parts) {
            JsonObject row = new JsonObject();
            row.addProperty("name", part.name);
            addCosts(row, part);
            rows.add(row);
        }
        json.add("parts", rows);
        return CurveJson.print(json);
    }

    private static void addCosts(JsonObject json, Part part) {
        json.addProperty("proxyBits", part.proxyBits);
        json.addProperty("parallelBits", part.parallelBits);
        json.addProperty("serialBits", part.serialBits);
        json.addProperty("payloadBytes", part.payloadBytes);
    }

    private Part total() {
        return new Part("total", proxyBits(), parallelBits(), serialBits(), payloadBytes());
    }
}
