package dev.sheaf.exec.format;

import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Int128;
import java.time.ZoneId;

/// Writes nested values as `[1,null]`, `{"k":1}` and `{"a":1,"b":"x"}`. Used by one thread.
public final class NestedFormatter {
  private final ValueFormatter formatter;
  private final JsonValue json = new JsonValue();
  private final Text text = new Text();
  private final Int128 number = new Int128();

  public NestedFormatter(ZoneId zone) {
    this.formatter = new ValueFormatter(zone);
  }

  public TextBuilder format(NestedReader value, TextBuilder out) {
    DataType type = value.type();
    out.append(type.kind() == TypeKind.ARRAY ? '[' : '{');
    for (int i = 0; value.hasNext(); i++) {
      if (i > 0) {
        out.append(type.kind() == TypeKind.MAP && i % 2 == 1 ? ':' : ',');
      }
      if (type.kind() == TypeKind.STRUCT) {
        String name = type.fields().get(i).name();
        out.append('"').append(name.replace("\\", "\\\\").replace("\"", "\\\"")).append("\":");
      }
      element(value.next(), out);
    }
    return out.append(type.kind() == TypeKind.ARRAY ? ']' : '}');
  }

  private TextBuilder element(Element element, TextBuilder out) {
    DataType type = element.type();
    if (element.isNull()) {
      return out.append("null");
    }
    return switch (type.kind()) {
      case ARRAY, MAP, STRUCT -> format(element.contents(), out);
      case CHAR, VARCHAR -> quoted(text.at(element), out);
      case JSON -> JsonPrinter.print(json.at(text.at(element)), out);
      case VARBINARY, HLL, BITMAP ->
          out.append('"').append(ValueText.format(element.toValue(), type)).append('"');
      case FLOAT, DOUBLE -> ValueFormatter.real(element.getDouble(), type, out);
      case NULL, BOOLEAN -> out.appendDigits(element.getLong(), 1);
      case TINYINT, SMALLINT, INT, BIGINT, LARGEINT, DECIMAL -> integer(element, out);
      case DATE, DATETIME, TIMESTAMPTZ, TIME -> integer(element, out.append('"')).append('"');
    };
  }

  private TextBuilder integer(Element element, TextBuilder out) {
    element.getWide(number);
    return formatter.integer(number.high(), number.low(), element.type(), out);
  }

  private static TextBuilder quoted(Text string, TextBuilder out) {
    out.append('"');
    for (int at = 0; at < string.length(); at++) {
      byte next = string.byteAt(at);
      (next == '"' || next == '\\' ? out.append('\\') : out).append(next);
    }
    return out.append('"');
  }
}
