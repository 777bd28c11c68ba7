package io.github.elic4j.internal.evaluation;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import java.util.ArrayList;
import java.util.List;

/** Rows of text under a heading row, for a terminal or a page. The first columns hold names, the rest numbers. */
final class Table {
    private final int nameColumns;
    private final List<List<String>> rows = new ArrayList<>();

    Table(int nameColumns, String... headings) {
        this.nameColumns = nameColumns;
        add(headings);
    }

    void add(String... cells) {
        rows.add(List.of(cells));
    }

    String text() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                text.append(i == 0 ? "" : "  ").append(i < nameColumns ? row.get(i) + padding : padding + row.get(i));
            }
            text.append(System.lineSeparator());
        }
        return text.toString();
    }

    String html() {
        StringBuilder html = new StringBuilder("<table>\n");
        for (int r = 0; r < rows.size(); r++) {
            String tag = r == 0 ? "th" : "td";
            html.append("<tr>");
            for (int i = 0; i < rows.get(r).size(); i++) {
                html.append('<').append(tag).append(i < nameColumns ? " class=\"name\">" : ">");
                html.append(escapeHtml4(rows.get(r).get(i)))
                        .append("</")
                        .append(tag)
                        .append('>');
            }
            html.append("</tr>\n");
        }
        return html.append("</table>\n").toString();
    }
}
