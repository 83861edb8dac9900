package dev.trueup.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Left-aligned columns under a heading. */
final class Table {
    private final Style style;
    private final List<List<Cell>> rows = new ArrayList<>();

    /** Text and its colour, kept apart because escape sequences take no room. */
    record Cell(String text, UnaryOperator<String> paint) {
        static Cell plain(String text) {
            return new Cell(text, UnaryOperator.identity());
        }

        private String shown() {
            return text.isEmpty() ? "-" : text;
        }
    }

    Table(Style style, String... headings) {
        this.style = style;
        rows.add(Stream.of(headings).map(it -> new Cell(it, this.style::bold)).toList());
    }

    void add(Cell... cells) {
        rows.add(List.of(cells));
    }

    /** Ends with an empty line; is nothing at all when there are no rows. */
    String render() {
        if (rows.size() == 1) {
            return "";
        }
        int[] widths = new int[rows.getFirst().size()];
        rows.forEach(row -> Arrays.setAll(
                widths,
                column -> Math.max(widths[column], row.get(column).shown().length())));
        var text = new StringBuilder();
        for (List<Cell> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                Cell cell = row.get(column);
                line.append(cell.paint().apply(cell.shown()))
                        .repeat(' ', widths[column] - cell.shown().length() + 2);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text + "\n";
    }
}
