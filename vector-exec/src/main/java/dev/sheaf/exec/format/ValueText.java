package dev.sheaf.exec.format;

import com.google.common.base.Utf8;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Int128;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/// The text forms of single values. Loops use [ValueFormatter] and [ValueParser] instead.
public final class ValueText {
  private static final int LONGEST_IN_MESSAGE = 80;

  private ValueText() {}

  /// Formats with TIMESTAMPTZ in UTC.
  public static String format(Value value, DataType type) {
    return format(value, type, ZoneOffset.UTC);
  }

  /// NULL is `NULL`, and binary values are hexadecimal.
  public static String format(Value value, DataType type, ZoneId zone) {
    return switch (value) {
      case Value.Null _ -> "NULL";
      case Value.Bytes _ when type.isNested() ->
          NestedValues.read(
              value,
              type,
              reader -> new NestedFormatter(zone).format(reader, new TextBuilder()).toString());
      case Value.Bytes(byte[] bytes) when type.kind() == TypeKind.JSON ->
          JsonPrinter.print(new JsonValue().at(bytes, 0, bytes.length), new TextBuilder())
              .toString();
      case Value.Bytes bytes ->
          type.isText() ? bytes.text() : HexFormat.of().withUpperCase().formatHex(bytes.value());
      case Value.Real(double real) -> ValueFormatter.real(real, type, new TextBuilder()).toString();
      case Value.Int _, Value.Wide _ -> {
        Int128 number = new Int128().set(value.asBigInteger());
        yield new ValueFormatter(zone)
            .integer(number.high(), number.low(), type, new TextBuilder())
            .toString();
      }
    };
  }

  /// The value as a SQL literal. Dates and times are plain strings.
  public static String toSql(Value value, DataType type) {
    String text = format(value, type);
    if (value.isNull() || type.kind() == TypeKind.BOOLEAN) {
      return text.toUpperCase(Locale.ROOT);
    }
    if (value instanceof Value.Real(double real)
        ? Double.isFinite(real)
        : type.isNumeric() || type.isNested()) {
      return text;
    }
    String quoted = "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    return type.kind() == TypeKind.VARBINARY ? "x" + quoted : quoted;
  }

  /// Like [#toSql], but short enough for an error message.
  public static String describe(Value value, DataType type) {
    String text = toSql(value, type);
    return text.codePointCount(0, text.length()) <= LONGEST_IN_MESSAGE
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_IN_MESSAGE))
            + (type.isNested() ? "..." : "...'");
  }

  /// Parses with TIMESTAMPTZ in UTC unless the text has an offset.
  public static Value parse(String text, DataType type) {
    return parse(text, type, ZoneOffset.UTC);
  }

  public static Value parse(String text, DataType type, ZoneId zone) {
    return tryParse(text, type, zone)
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.INVALID_VALUE,
                    "Cannot cast " + describe(Value.of(text), DataType.VARCHAR) + " to " + type));
  }

  public static Optional<Value> tryParse(String text, DataType type, ZoneId zone) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    if (type.isNested()) {
      return NestedValues.inScratch(
          workspace -> {
            NestedBuilder out = new NestedBuilder(type, workspace);
            boolean parsed = new NestedParser(zone).parse(bytes, 0, bytes.length, out);
            return parsed ? Optional.of(out.toValue()) : Optional.empty();
          });
    }
    if (type.kind() == TypeKind.JSON) {
      return Optional.ofNullable(new JsonReader().read(bytes, 0, bytes.length))
          .map(json -> json.appendStored(new TextBuilder()))
          .map(stored -> Value.of(Arrays.copyOf(stored.bytes(), stored.length())));
    }
    if (type.physical() == PhysicalType.BYTES) {
      return type.isComparable() && fits(text, type)
          ? Optional.of(Value.of(bytes))
          : Optional.empty();
    }
    ValueParser parser = new ValueParser(zone);
    if (!parser.parse(bytes, 0, bytes.length, type)) {
      return Optional.empty();
    }
    return Optional.of(
        type.isFloatingPoint() ? Value.of(parser.real()) : parser.integer().toValue());
  }

  /// Whether the text is not too long for a string type.
  public static boolean fits(String text, DataType type) {
    int length = type.isText() ? text.codePointCount(0, text.length()) : Utf8.encodedLength(text);
    return type.precision() == 0 || length <= type.precision();
  }
}
