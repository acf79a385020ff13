package dev.sheaf.server.cli;

import dev.sheaf.exec.type.Field;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Prints each value on a line of its own, after its column's name.
final class RecordPrinter implements ResultPrinter {
  private final PrintWriter out;
  private List<String> names = List.of();
  private int nameWidth;
  private long rows;

  RecordPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void start(List<Field> fields) {
    names = fields.stream().map(field -> Terminals.printable(field.name())).toList();
    nameWidth = names.stream().mapToInt(Terminals::width).max().orElse(0);
  }

  @Override
  public void row(List<@Nullable String> cells) {
    out.append("--- row " + ++rows + " ---\n");
    for (int i = 0; i < cells.size(); i++) {
      String name = names.get(i);
      out.append(" ".repeat(nameWidth - Terminals.width(name)))
          .append(name)
          .append(": ")
          .append(String.join("\n" + " ".repeat(nameWidth + 2), Terminals.lines(cells.get(i))))
          .append('\n');
    }
  }

  @Override
  public void flush() {
    OutputFormat.flush(out);
  }

  @Override
  public void finish() {
    flush();
  }
}
