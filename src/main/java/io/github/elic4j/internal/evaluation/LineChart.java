package io.github.elic4j.internal.evaluation;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** A chart of named lines in the project's style. Needs XChart. */
public final class LineChart {
    private static final int WIDTH = 1000;
    private static final int HEIGHT = 640;
    private static final int MAX_MARKED_POINTS = 40;
    private static final int MAX_NAME_LENGTH = 36;

    /** Okabe and Ito's colours, which colour-blind readers can tell apart. Five markers vary them further. */
    private static final int[] COLOURS = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0x000000, 0x999999};

    private static final Color HIGHLIGHT = new Color(0xd52b00);
    private static final List<Marker> MARKERS = List.of(
            SeriesMarkers.SQUARE,
            SeriesMarkers.DIAMOND,
            SeriesMarkers.TRIANGLE_UP,
            SeriesMarkers.TRIANGLE_DOWN,
            SeriesMarkers.CROSS);

    private final XYChart chart;
    private int plainLines;

    public LineChart(String title, String xLabel, String yLabel) {
        chart = new XYChartBuilder()
                .width(WIDTH)
                .height(HEIGHT)
                .title(title)
                .xAxisTitle(xLabel)
                .yAxisTitle(yLabel)
                .build();
        Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
        XYStyler style = chart.getStyler();
        style.setChartBackgroundColor(Color.WHITE);
        style.setLegendBorderColor(Color.WHITE);
        style.setPlotGridLinesColor(new Color(0xe4e4e4));
        style.setPlotGridLinesStroke(new BasicStroke(1));
        style.setChartTitleFont(font.deriveFont(Font.BOLD, 16));
        style.setLegendFont(font);
        style.setAxisTitleFont(font);
        style.setAxisTickLabelsFont(font);
        style.setMarkerSize(7);
        style.setChartPadding(18);
        style.setPlotContentSize(0.98);
        style.setLocale(Locale.ROOT);
    }

    public LineChart add(String name, double[] x, double[] y) {
        Color colour = new Color(COLOURS[plainLines % COLOURS.length]);
        line(name, x, y, colour, 1.3f, MARKERS.get(plainLines++ % MARKERS.size()));
        return this;
    }

    /** Adds the one line that the chart is about. */
    public LineChart highlight(String name, double[] x, double[] y) {
        line(name, x, y, HIGHLIGHT, 3, SeriesMarkers.CIRCLE);
        return this;
    }

    /** Shows only this part of the plane. */
    public LineChart limit(double left, double right, double bottom, double top) {
        chart.getStyler()
                .setXAxisMin(left)
                .setXAxisMax(right)
                .setYAxisMin(bottom)
                .setYAxisMax(top);
        return this;
    }

    public BufferedImage paint() {
        return paint(1);
    }

    /** With {@code zoom} pixels to a point, for dense screens. */
    public BufferedImage paint(double zoom) {
        BufferedImage image =
                new BufferedImage((int) (WIDTH * zoom), (int) (HEIGHT * zoom), BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(zoom, zoom);
        chart.paint(graphics, WIDTH, HEIGHT);
        graphics.dispose();
        return image;
    }

    private void line(String name, double[] x, double[] y, Color colour, float thickness, Marker marker) {
        String shown = name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH - 1) + "…" : name;
        // XChart refuses an empty or a repeated name.
        while (shown.isEmpty() || chart.getSeries(shown) != null) {
            shown += " ";
        }
        XYSeries series = chart.addSeries(shown, x, y);
        series.setLineColor(colour);
        series.setLineStyle(new BasicStroke(thickness, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        series.setMarkerColor(colour);
        series.setMarker(x.length <= MAX_MARKED_POINTS ? marker : SeriesMarkers.NONE);
    }
}
