package dev.sheaf.external.export;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;

/// Writes values as the text that a load reads back. Used by one thread.
final class TextForm {
  private final ValueFormatter formatter = new ValueFormatter(ZoneOffset.UTC);
  private final JsonValue json = new JsonValue();

  /// A load could not tell binary values inside others from text.
  static void check(List<Field> fields) {
    for (Field field : fields) {
      if (field.type().isNested() && field.type().contains(TextForm::isBinary)) {
        throw new SheafException(
            ErrorCode.NOT_SUPPORTED,
            "Column %s has binary values inside it, which text cannot hold; export it to Parquet or Arrow"
                .formatted(field.name()));
      }
    }
  }

  /// Without quotes. Nested values are JSON, and binary ones hexadecimal after `\x`.
  TextBuilder plain(Datum value, TextBuilder out) {
    return switch (value.type.kind()) {
      case CHAR, VARCHAR -> out.append(value.bytes);
      case VARBINARY, HLL, BITMAP ->
          out.append("\\x").append(HexFormat.of().formatHex(value.bytes.toArray()));
      case ARRAY, MAP, STRUCT, JSON -> json(value, out);
      case FLOAT, DOUBLE -> ValueFormatter.real(value.real, value.type, out);
      case BOOLEAN -> out.append(value.integer.low() == 0 ? "false" : "true");
      default -> formatter.integer(value.integer.high(), value.integer.low(), value.type, out);
    };
  }

  TextBuilder json(Datum value, TextBuilder out) {
    DataType type = value.type;
    if (value.isNull) {
      return out.append("null");
    }
    if (type.isNested()) {
      return nested(value, out);
    }
    if (type.kind() == TypeKind.JSON) {
      return JsonPrinter.print(json.at(value.bytes), out);
    }
    boolean isLiteral =
        type.isFloatingPoint()
            ? Double.isFinite(value.real)
            : type.isNumeric() || type.kind() == TypeKind.BOOLEAN;
    return isLiteral ? plain(value, out) : string(value, out);
  }

  static TextBuilder key(String name, TextBuilder out) {
    return JsonPrinter.closeString(out.append('"').length(), out.append(name)).append(':');
  }

  private TextBuilder string(Datum value, TextBuilder out) {
    return JsonPrinter.closeString(out.append('"').length(), plain(value, out));
  }

  private TextBuilder nested(Datum value, TextBuilder out) {
    TypeKind kind = value.type.kind();
    out.append(kind == TypeKind.ARRAY ? '[' : '{');
    for (int i = 0; value.hasNext(); i++) {
      if (i > 0) {
        out.append(',');
      }
      if (kind == TypeKind.STRUCT) {
        key(value.type.fields().get(i).name(), out);
      } else if (kind == TypeKind.MAP) {
        string(value.next(), out).append(':');
      }
      json(value.next(), out);
    }
    return out.append(kind == TypeKind.ARRAY ? ']' : '}');
  }

  private static boolean isBinary(DataType type) {
    return type.kind() == TypeKind.VARBINARY
        || type.kind() == TypeKind.HLL
        || type.kind() == TypeKind.BITMAP;
  }
}
