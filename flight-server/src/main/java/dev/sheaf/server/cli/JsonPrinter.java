package dev.sheaf.server.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.io.PrintWriter;
import java.util.List;
import java.util.StringJoiner;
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

  /// Arrays are arrays, maps and structs are objects, and JSON is itself.
  @Override
  public String cell(Value value, DataType type) {
    if (value.isNull()) {
      return "null";
    }
    if (type.isNested()) {
      return nested(NestedValues.elements(value, type), type);
    }
    String text = ValueText.format(value, type);
    return isLiteral(text, type) ? text : quote(text);
  }

  @Override
  public void row(List<@Nullable String> cells) {
    out.append(separator).append('{');
    separator = ",\n";
    for (int i = 0; i < fields.size(); i++) {
      String cell = cells.get(i);
      out.append(i == 0 ? "" : ",").append(quote(fields.get(i).name())).append(':');
      out.append(cell == null ? "null" : cell);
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

  private String nested(List<Value> elements, DataType type) {
    List<Field> parts = type.fields();
    boolean isArray = type.kind() == TypeKind.ARRAY;
    StringJoiner json = isArray ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
    for (int i = 0; i < elements.size(); i++) {
      if (isArray) {
        json.add(cell(elements.get(i), parts.getFirst().type()));
      } else if (type.kind() == TypeKind.STRUCT) {
        json.add(quote(parts.get(i).name()) + ":" + cell(elements.get(i), parts.get(i).type()));
      } else if (i % 2 == 1) {
        String key = ValueText.format(elements.get(i - 1), parts.getFirst().type());
        json.add(quote(key) + ":" + cell(elements.get(i), parts.getLast().type()));
      }
    }
    return json.toString();
  }

  /// JSON has no number for NaN or infinity, whose texts alone do not end in a digit.
  private static boolean isLiteral(String cell, DataType type) {
    return type.kind() == TypeKind.BOOLEAN
        || type.kind() == TypeKind.JSON
        || (type.isNumeric() && Character.isDigit(cell.charAt(cell.length() - 1)));
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
