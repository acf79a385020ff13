package dev.sheaf.server.cli;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/// Prints rows in aligned columns. The first rows set the widths, so a result of any size streams.
/// Text wraps to fit the width, and a table that still does not fit is printed as records.
final class TablePrinter implements ResultPrinter {
  private static final int MEASURED_ROWS = 1000;

  /// Text is not squeezed below this.
  private static final int NARROWEST = 12;

  private final PrintWriter out;
  private final int room;
  private final List<List<@Nullable String>> waiting = new ArrayList<>();
  private List<Field> fields = List.of();
  private int[] needed = {};
  private int[] widths = {};
  private boolean begun;
  private @Nullable RecordPrinter records;

  TablePrinter(PrintWriter out, int room) {
    this.out = out;
    this.room = room;
  }

  @Override
  public void start(List<Field> fields) {
    this.fields = fields;
    this.needed = new int[fields.size()];
  }

  @Override
  public void row(List<@Nullable String> cells) {
    waiting.add(cells);
    if (waiting.size() >= MEASURED_ROWS) {
      printWaiting();
    }
  }

  @Override
  public void flush() {
    OutputFormat.flush(out);
  }

  @Override
  public void finish() {
    printWaiting();
    if (records == null) {
      printRule();
    }
    flush();
  }

  private void printWaiting() {
    for (List<@Nullable String> row : waiting) {
      Arrays.setAll(needed, i -> Math.max(needed[i], widthOf(row.get(i))));
    }
    boolean fits = fit();
    if (!begun && !fits && !waiting.isEmpty()) {
      records = new RecordPrinter(out);
      records.start(fields);
    } else if (!begun) {
      printRule();
      printRow(
          fields.stream()
              .<@Nullable String>map(field -> Terminals.printable(field.name()))
              .toList());
      if (!waiting.isEmpty()) {
        printRule();
      }
    }
    begun = true;
    waiting.forEach(records == null ? this::printRow : records::row);
    waiting.clear();
  }

  /// Narrows the widest columns first. Only text and names wrap, so a number is never broken.
  private boolean fit() {
    int[] whole = new int[needed.length];
    int[] least = new int[needed.length];
    for (int i = 0; i < needed.length; i++) {
      whole[i] = Math.max(needed[i], Terminals.width(Terminals.printable(fields.get(i).name())));
      boolean wraps = fields.get(i).type().physical() == PhysicalType.BYTES;
      least[i] = Math.max(wraps ? 0 : needed[i], Math.min(whole[i], NARROWEST));
    }
    widths = whole.clone();
    for (int most = Math.min(room, IntStream.of(whole).max().orElse(0)); most >= 0; most--) {
      int cap = most;
      Arrays.setAll(widths, i -> Math.clamp(cap, least[i], whole[i]));
      if (1 + IntStream.of(widths).asLongStream().map(width -> width + 3).sum() <= room) {
        return true;
      }
    }
    return false;
  }

  private void printRow(List<@Nullable String> cells) {
    List<List<String>> columns = new ArrayList<>();
    for (String cell : cells) {
      int width = widths[columns.size()];
      columns.add(Terminals.lines(cell).stream().flatMap(line -> wrapped(line, width)).toList());
    }
    int height = columns.stream().mapToInt(List::size).max().orElse(0);
    for (int line = 0; line < height; line++) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String cell = line < columns.get(i).size() ? columns.get(i).get(line) : "";
        String padding = " ".repeat(Math.max(0, widths[i] - Terminals.width(cell)));
        text.append("| ")
            .append(fields.get(i).type().isNumeric() ? padding + cell : cell + padding)
            .append(' ');
      }
      out.append(text).append("|\n");
    }
  }

  private void printRule() {
    for (int width : widths) {
      out.append('+').append("-".repeat(width + 2));
    }
    out.append("+\n");
  }

  private static Stream<String> wrapped(String line, int width) {
    return Terminals.width(line) <= width
        ? Stream.of(line)
        : new AttributedString(line)
            .columnSplitLength(width).stream().map(AttributedString::toString);
  }

  private static int widthOf(@Nullable String cell) {
    return Terminals.lines(cell).stream().mapToInt(Terminals::width).max().orElse(0);
  }
}
