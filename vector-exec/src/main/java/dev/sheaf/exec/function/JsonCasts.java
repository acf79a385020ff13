package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.json.JsonBuilder;
import dev.sheaf.exec.json.JsonKind;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.value.Int128;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Casts to and from JSON. Text is parsed, a string loses its quotes, and `null` becomes NULL. A
/// scalar becomes a number, boolean or time as its text would.
final class JsonCasts {
  private static final Map<String, RowFunction> BY_NAME = new ConcurrentHashMap<>();

  private JsonCasts() {}

  static RowFunction between(DataType from, DataType to) {
    return BY_NAME.computeIfAbsent(
        methodFor(from, to), name -> RowFunction.of(JsonCasts.class, name));
  }

  private static String methodFor(DataType from, DataType to) {
    if (from.kind() != TypeKind.JSON) {
      return from.isText() ? "textToJson" : "valueToJson";
    }
    if (to.isNested()) {
      return "jsonToNested";
    }
    return switch (Form.of(to)) {
      case LONG -> "jsonToInteger";
      case WIDE -> "jsonToWide";
      case REAL -> "jsonToReal";
      default -> "jsonToText";
    };
  }

  static @Nullable TextBuilder textToJson(Text text, Invocation call) {
    JsonValue value = JsonArgument.of(call).find(text, JsonPath.ROOT);
    return value == null ? call.failText() : value.appendStored(call.builder());
  }

  static TextBuilder valueToJson(Invocation call) {
    return addArgument(0, builder(call), call).stored();
  }

  static long jsonToInteger(Text json, Invocation call) {
    return parseOrFail(json, call) ? call.parser().integer().low() : 0;
  }

  static @Nullable Int128 jsonToWide(Text json, Invocation call) {
    return parseOrFail(json, call) ? call.parser().integer() : null;
  }

  static double jsonToReal(Text json, Invocation call) {
    return parseOrFail(json, call) ? call.parser().real() : 0;
  }

  static @Nullable TextBuilder jsonToText(Text json, Invocation call) {
    JsonValue value = window(json, call);
    if (value.kind() == JsonKind.NULL) {
      return null;
    }
    TextBuilder text = JsonPrinter.printUnquoted(value, call.builder());
    return fits(text, call.resultType()) ? text : call.failText();
  }

  static @Nullable NestedBuilder jsonToNested(Text json, Invocation call) {
    JsonValue value = window(json, call);
    NestedBuilder out = call.nestedBuilder();
    if (value.kind() != JsonKind.NULL && !fill(value, out, call)) {
      call.fail();
    }
    return value.kind() == JsonKind.NULL ? null : out;
  }

  /// The invocation's one builder of JSON, emptied.
  static JsonBuilder builder(Invocation call) {
    return call.state(JsonBuilder.class, JsonBuilder::new).clear();
  }

  /// The invocation's one window on JSON, moved to this value.
  static JsonValue window(Text json, Invocation call) {
    return call.state(JsonValue.class, JsonValue::new).at(json);
  }

  /// Leaves a number, boolean or time in the invocation's parser, if the value is one.
  static boolean parse(JsonValue value, DataType type, Invocation call) {
    TextBuilder text = call.builder();
    switch (value.kind()) {
      case NULL, ARRAY, OBJECT -> {
        return false;
      }
      case FALSE -> text.append('0');
      case TRUE -> text.append('1');
      case NUMBER, STRING -> value.appendContent(text);
    }
    ValueParser parser = call.parser();
    if (type.kind() == TypeKind.BOOLEAN && value.kind() == JsonKind.NUMBER) {
      boolean parsed = parser.parse(text.bytes(), 0, text.length(), DataType.DOUBLE);
      parser.integer().set(parser.real() != 0 ? 1 : 0);
      return parsed;
    }
    return parser.parse(text.bytes(), 0, text.length(), type);
  }

  static JsonBuilder addArgument(int index, JsonBuilder out, Invocation call) {
    DataType type = call.type(index);
    if (call.isNull(index)) {
      out.scalar(JsonKind.NULL);
    } else if (type.isNested()) {
      addNested(call.nested(index), out, call);
    } else {
      switch (type.physical()) {
        case INTEGER -> addInteger(call.wide(index), type, out, call);
        case REAL -> addReal(call.real(index), type, out);
        case BYTES -> addBytes(call.text(index), type, out, call);
      }
    }
    return out;
  }

  private static boolean parseOrFail(Text json, Invocation call) {
    JsonValue value = window(json, call);
    if (parse(value, call.resultType(), call)) {
      return true;
    }
    if (value.kind() != JsonKind.NULL) {
      call.fail();
    }
    call.nullResult();
    return false;
  }

  private static boolean fits(TextBuilder text, DataType type) {
    int characters = text.length();
    for (int at = 0; at < text.length() && type.precision() > 0; at++) {
      characters -= type.isText() && (text.bytes()[at] & 0xC0) == 0x80 ? 1 : 0;
    }
    return type.precision() == 0 || characters <= type.precision();
  }

  private static void addInteger(Int128 x, DataType type, JsonBuilder out, Invocation call) {
    if (type.kind() == TypeKind.BOOLEAN) {
      out.scalar(x.low() != 0 ? JsonKind.TRUE : JsonKind.FALSE);
    } else {
      call.formatter()
          .integer(
              x.high(),
              x.low(),
              type,
              out.scalar(type.isNumeric() ? JsonKind.NUMBER : JsonKind.STRING));
    }
  }

  private static void addReal(double x, DataType type, JsonBuilder out) {
    if (!Double.isFinite(x)) {
      throw new ArithmeticException("JSON has no such number");
    }
    ValueFormatter.real(x, type, out.scalar(JsonKind.NUMBER));
  }

  private static void addBytes(Text bytes, DataType type, JsonBuilder out, Invocation call) {
    if (type.kind() == TypeKind.JSON) {
      out.value(window(bytes, call));
    } else if (type.isText()) {
      out.scalar(JsonKind.STRING).append(bytes);
    } else {
      throw new SheafException(ErrorCode.NOT_SUPPORTED, "JSON cannot hold a " + type);
    }
  }

  private static void addNested(NestedReader value, JsonBuilder out, Invocation call) {
    DataType type = value.type();
    out.open(type.kind() == TypeKind.ARRAY ? JsonKind.ARRAY : JsonKind.OBJECT);
    if (type.kind() == TypeKind.ARRAY && type.part(0).isInteger() && !type.part(0).isWide()) {
      addWholeNumbers(value, out, call);
    }
    for (int field = 0; value.hasNext(); field++) {
      if (type.kind() == TypeKind.STRUCT) {
        out.key().append(type.fields().get(field).name());
      } else if (type.kind() == TypeKind.MAP) {
        addKey(value.next(), out, call);
      }
      addElement(value.next(), out, call);
    }
    out.close();
  }

  /// The commonest array, without a look at the type for each element.
  private static void addWholeNumbers(NestedReader array, JsonBuilder out, Invocation call) {
    while (array.hasNext()) {
      Element element = array.next();
      long number = element.getLong();
      if (number < 0 || element.isNull()) {
        addElement(element, out, call);
      } else {
        out.scalar(JsonKind.NUMBER).appendDigits(number, 1);
      }
    }
  }

  private static void addKey(Element key, JsonBuilder out, Invocation call) {
    if (key.type().isText()) {
      out.key().append(call.state(Text.class, Text::new).at(key));
    } else if (key.type().physical() == PhysicalType.INTEGER) {
      Int128 number = key.getWide(call.spareNumber());
      call.formatter().integer(number.high(), number.low(), key.type(), out.key());
    } else {
      out.key().append(ValueText.format(key.toValue(), key.type(), call.zone()));
    }
  }

  private static void addElement(Element element, JsonBuilder out, Invocation call) {
    DataType type = element.type();
    if (element.isNull()) {
      out.scalar(JsonKind.NULL);
    } else if (type.isNested()) {
      addNested(element.contents(), out, call);
    } else {
      switch (type.physical()) {
        case INTEGER -> addInteger(element.getWide(call.spareNumber()), type, out, call);
        case REAL -> addReal(element.getDouble(), type, out);
        case BYTES -> addBytes(call.state(Text.class, Text::new).at(element), type, out, call);
      }
    }
  }

  /// A struct takes its fields from an object by name, or from an array in order.
  private static boolean fill(JsonValue value, NestedBuilder out, Invocation call) {
    DataType type = out.type();
    boolean isObject = value.kind() == JsonKind.OBJECT;
    boolean isStruct = type.kind() == TypeKind.STRUCT;
    boolean fits =
        value.kind().isContainer()
            && (isStruct
                ? isObject || value.size() == type.fields().size()
                : isObject == (type.kind() == TypeKind.MAP));
    for (int i = 0; fits && i < (isStruct ? type.fields().size() : value.size()); i++) {
      int index = i;
      if (isStruct && isObject) {
        TextBuilder name = call.builder().append(type.fields().get(i).name());
        index = value.indexOf(name.bytes(), name.length());
      } else if (isObject) {
        JsonBuilder key = builder(call);
        value.appendKey(i, key.scalar(JsonKind.STRING));
        fits = addTo(out, key.result(), call);
      }
      if (index < 0) {
        out.addNull();
      } else {
        fits = fits && addTo(out, value.child(index), call);
      }
    }
    if (!fits) {
      out.clear();
    }
    return fits;
  }

  private static boolean addTo(NestedBuilder out, JsonValue value, Invocation call) {
    DataType type = out.nextType();
    if (type.kind() == TypeKind.JSON) {
      TextBuilder stored = value.appendStored(call.builder());
      out.addBytes(stored.bytes(), 0, stored.length());
    } else if (value.kind() == JsonKind.NULL) {
      out.addNull();
    } else if (type.isNested()) {
      NestedBuilder child = out.child();
      boolean filled = fill(value, child, call);
      if (filled) {
        out.add(child);
      }
      return filled;
    } else if (type.physical() == PhysicalType.BYTES) {
      TextBuilder text = JsonPrinter.printUnquoted(value, call.builder());
      out.addBytes(text.bytes(), 0, text.length());
      return type.isText() && fits(text, type);
    } else if (!parse(value, type, call)) {
      return false;
    } else if (type.isFloatingPoint()) {
      out.addDouble(call.parser().real());
    } else {
      out.addWide(call.parser().integer().high(), call.parser().integer().low());
    }
    return true;
  }
}
