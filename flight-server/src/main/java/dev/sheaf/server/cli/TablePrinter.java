package dev.sheaf.server.cli;

import com.google.common.base.Splitter;
import dev.sheaf.exec.type.Field;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/// Prints rows in aligned columns. The first rows set the widths, so a result of any size streams.
final class TablePrinter implements ResultPrinter {
  private static final int MEASURED_ROWS = 1000;
  private static final Splitter LINES = Splitter.on('\n');

  private final PrintWriter out;
  private final List<List<String>> waiting = new ArrayList<>();
  private List<Field> fields = List.of();
  private int[] widths = {};
  private boolean headed;

  TablePrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void start(List<Field> fields) {
    this.fields = fields;
    this.widths = names().stream().mapToInt(TablePrinter::width).toArray();
  }

  @Override
  public void row(List<@Nullable String> cells) {
    List<List<String>> columns = new ArrayList<>();
    for (String cell : cells) {
      columns.add(
          LINES.splitToStream(cell == null ? "NULL" : cell).map(Terminals::printable).toList());
    }
    int height = columns.stream().mapToInt(List::size).max().orElse(0);
    for (int line = 0; line < height; line++) {
      int index = line;
      waiting.add(
          columns.stream().map(lines -> index < lines.size() ? lines.get(index) : "").toList());
    }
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
    printRule();
    flush();
  }

  private void printWaiting() {
    for (List<String> line : waiting) {
      Arrays.setAll(widths, i -> Math.max(widths[i], width(line.get(i))));
    }
    if (!headed) {
      headed = true;
      printRule();
      printLine(names());
      if (!waiting.isEmpty()) {
        printRule();
      }
    }
    waiting.forEach(this::printLine);
    waiting.clear();
  }

  private List<String> names() {
    return fields.stream().map(field -> Terminals.printable(field.name())).toList();
  }

  private void printLine(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(widths[i] - width(cell));
      line.append("| ")
          .append(fields.get(i).type().isNumeric() ? padding + cell : cell + padding)
          .append(' ');
    }
    out.append(line).append("|\n");
  }

  private void printRule() {
    for (int width : widths) {
      out.append('+').append("-".repeat(width + 2));
    }
    out.append("+\n");
  }

  private static int width(String text) {
    return text.codePoints().map(character -> Math.max(0, WCWidth.wcwidth(character))).sum();
  }
}
