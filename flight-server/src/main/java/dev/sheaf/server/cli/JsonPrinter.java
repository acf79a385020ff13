package dev.sheaf.server.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Prints an array with an object for each row, one to a line. Numbers keep every digit.
final class JsonPrinter implements ResultPrinter {
  private final PrintWriter out;
  private List<Field> fields = List.of();
  private String separator = "\n";

  JsonPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void start(List<Field> fields) {
    this.fields = fields;
    out.append('[');
  }

  @Override
  public void row(List<@Nullable String> cells) {
    out.append(separator).append('{');
    separator = ",\n";
    for (int i = 0; i < fields.size(); i++) {
      String cell = cells.get(i);
      out.append(i == 0 ? "" : ",").append(quote(fields.get(i).name())).append(':');
      out.append(
          cell == null ? "null" : isLiteral(cell, fields.get(i).type()) ? cell : quote(cell));
    }
    out.append('}');
  }

  @Override
  public void flush() {
    OutputFormat.flush(out);
  }

  @Override
  public void finish() {
    out.append("\n]\n");
    flush();
  }

  /// JSON has no number for NaN or infinity, whose texts alone do not end in a digit.
  private static boolean isLiteral(String cell, DataType type) {
    return type.kind() == TypeKind.BOOLEAN
        || (type.isNumeric() && Character.isDigit(cell.charAt(cell.length() - 1)));
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
