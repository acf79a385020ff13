package dev.sheaf.exec.function;

import dev.sheaf.exec.json.JsonBuilder;
import dev.sheaf.exec.json.JsonContainment;
import dev.sheaf.exec.json.JsonKind;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import org.jspecify.annotations.Nullable;

/// Functions that look into JSON, or into its text. Text that is not JSON gives NULL.
final class JsonQueryFunctions {
  private static final String JSON = "JSON, VARCHAR -> ";
  private static final String TEXT = "VARCHAR, VARCHAR -> ";

  /// Has to read through every value, and keeps none.
  private static final JsonPath NOWHERE = JsonPath.compile("$[999999999]");

  private JsonQueryFunctions() {}

  @Scalar(
      name = {"json_query", "json_extract", "jsonb_extract"},
      type = {JSON + "JSON", TEXT + "JSON"},
      doc =
          "`json -> path`: the value at the path, or NULL. With several paths, an array of their values.")
  static @Nullable TextBuilder query(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    return value == null ? null : value.appendStored(call.builder());
  }

  @Scalar(
      name = "json_query",
      type = {"JSON, VARCHAR, VARCHAR... -> JSON", "VARCHAR, VARCHAR, VARCHAR... -> JSON"})
  static @Nullable TextBuilder queryAll(Text json, Invocation call) {
    JsonBuilder out = JsonCasts.builder(call).open(JsonKind.ARRAY);
    for (int i = 1; i < call.argumentCount(); i++) {
      JsonValue value = find(json, call.compiled(i, JsonPath.class), call);
      if (value != null) {
        out.value(value);
      }
    }
    return out.close().result().size() == 0 ? null : out.stored();
  }

  @Scalar(
      name = {"get_json_string", "get_json_object", "json_extract_string", "jsonb_extract_string"},
      type = {JSON + "VARCHAR", TEXT + "VARCHAR"},
      doc =
          "`json ->> path`: a string's characters, or the text of another value. NULL for `null`.")
  static @Nullable TextBuilder getString(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    return value == null || value.kind() == JsonKind.NULL
        ? null
        : JsonPrinter.printUnquoted(value, call.builder());
  }

  @Scalar(
      name = {"get_json_int", "get_json_bigint", "json_extract_int", "json_extract_bigint"},
      type = {JSON + "BIGINT", TEXT + "BIGINT"},
      doc =
          "The value as a BIGINT. NULL if it is no number, boolean or string that spells one; an error if it is a number that does not fit.")
  static long getInteger(Text json, JsonPath path, Invocation call) {
    return getNumber(json, path, call) ? call.parser().integer().low() : 0;
  }

  @Scalar(
      name = "json_extract_largeint",
      type = {JSON + "LARGEINT", TEXT + "LARGEINT"},
      doc = "Like `get_json_int`, for a LARGEINT.")
  static @Nullable Int128 getLargeInteger(Text json, JsonPath path, Invocation call) {
    return getNumber(json, path, call) ? call.parser().integer() : null;
  }

  @Scalar(
      name = {"get_json_double", "json_extract_double"},
      type = {JSON + "DOUBLE", TEXT + "DOUBLE"},
      doc = "Like `get_json_int`, for a DOUBLE.")
  static double getDouble(Text json, JsonPath path, Invocation call) {
    return getNumber(json, path, call) ? call.parser().real() : 0;
  }

  @Scalar(
      name = {"get_json_bool", "json_extract_bool"},
      type = {JSON + "BOOLEAN", TEXT + "BOOLEAN"},
      doc = "Like `get_json_int`, for a BOOLEAN. Any number but zero is true.")
  static long getBoolean(Text json, JsonPath path, Invocation call) {
    return getInteger(json, path, call);
  }

  @Scalar(
      name = "json_extract_isnull",
      type = {JSON + "BOOLEAN", TEXT + "BOOLEAN"},
      doc = "Whether the value is `null`, or NULL if there is none.")
  static long isNull(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    return value == null ? call.nullResult() : value.kind() == JsonKind.NULL ? 1 : 0;
  }

  @Scalar(
      name = {"json_exists", "json_exists_path"},
      type = {JSON + "BOOLEAN", TEXT + "BOOLEAN"},
      doc = "Whether there is a value at the path.")
  static long exists(Text json, JsonPath path, Invocation call) {
    JsonArgument argument = JsonArgument.of(call);
    return argument.find(json, path) != null ? 1 : argument.wasWellFormed() ? 0 : call.nullResult();
  }

  @Scalar(
      name = "json_valid",
      type = {"JSON -> BOOLEAN", "VARCHAR -> BOOLEAN"},
      doc = "Whether the text is JSON.")
  static boolean isValid(Text json, Invocation call) {
    JsonArgument argument = JsonArgument.of(call);
    argument.find(json, NOWHERE);
    return argument.wasWellFormed();
  }

  @Scalar(
      name = "json_length",
      type = {"JSON -> INT", "VARCHAR -> INT"},
      doc =
          "The number of elements or members, or 1 for any other value. 0 if there is none at the path.")
  static long length(Text json, Invocation call) {
    return length(json, JsonPath.ROOT, call);
  }

  @Scalar(
      name = "json_length",
      type = {JSON + "INT", TEXT + "INT"})
  static long length(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    if (value == null) {
      return JsonArgument.of(call).wasWellFormed() ? 0 : call.nullResult();
    }
    return value.kind().isContainer() ? value.size() : 1;
  }

  @Scalar(
      name = "json_keys",
      type = {"JSON -> JSON", "VARCHAR -> JSON"},
      doc = "An array of an object's keys, or NULL for any other value.")
  static @Nullable TextBuilder keys(Text json, Invocation call) {
    return keys(json, JsonPath.ROOT, call);
  }

  @Scalar(
      name = "json_keys",
      type = {JSON + "JSON", TEXT + "JSON"})
  static @Nullable TextBuilder keys(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    if (value == null || value.kind() != JsonKind.OBJECT) {
      return null;
    }
    JsonBuilder out = JsonCasts.builder(call).open(JsonKind.ARRAY);
    for (int i = 0; i < value.size(); i++) {
      value.appendKey(i, out.scalar(JsonKind.STRING));
    }
    return out.close().stored();
  }

  @Scalar(
      name = "json_entries",
      type = "JSON -> ARRAY<STRUCT<key VARCHAR, value JSON>>",
      doc =
          "An object's members, or an array's elements with their indexes. `json_each` gives these as rows.")
  static NestedBuilder entries(Text json, Invocation call) {
    JsonValue value = JsonCasts.window(json, call);
    NestedBuilder out = call.nestedBuilder();
    for (int i = 0; i < value.size(); i++) {
      TextBuilder key =
          value.kind() == JsonKind.OBJECT
              ? value.appendKey(i, call.builder())
              : call.builder().appendDigits(i, 1);
      NestedBuilder entry = out.child().addBytes(key.bytes(), 0, key.length());
      TextBuilder stored = value.child(i).appendStored(call.builder());
      out.add(entry.addBytes(stored.bytes(), 0, stored.length()));
    }
    return out;
  }

  @Scalar(
      name = "json_type",
      type = {"JSON -> VARCHAR", "VARCHAR -> VARCHAR"},
      doc =
          "`object`, `array`, `string`, `bool` or `null`; for a number, the first of `int`, `bigint`, `largeint` and `double` that it is written as.")
  static @Nullable TextBuilder type(Text json, Invocation call) {
    return type(json, JsonPath.ROOT, call);
  }

  @Scalar(
      name = "json_type",
      type = {JSON + "VARCHAR", TEXT + "VARCHAR"})
  static @Nullable TextBuilder type(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    if (value == null) {
      return null;
    }
    String name =
        switch (value.kind()) {
          case NULL -> "null";
          case FALSE, TRUE -> "bool";
          case NUMBER -> typeOfNumber(value.appendContent(call.builder()), call.parser());
          case STRING -> "string";
          case ARRAY -> "array";
          case OBJECT -> "object";
        };
    return DateFormat.appendName(name, 0, call.builder());
  }

  @Scalar(
      name = "json_contains",
      type = "JSON, JSON -> BOOLEAN",
      doc =
          "Whether the value equals `part`, or is an object with all its members, or an array with it or all its elements, each in this same sense.")
  static long contains(Text json, Text part, Invocation call) {
    return contains(json, part, JsonPath.ROOT, call);
  }

  @Scalar(name = "json_contains", type = "JSON, JSON, VARCHAR -> BOOLEAN")
  static long contains(Text json, Text part, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    if (value == null) {
      return call.nullResult();
    }
    return call.state(JsonContainment.class, JsonContainment::new)
            .test(value, JsonCasts.window(part, call))
        ? 1
        : 0;
  }

  private static @Nullable JsonValue find(Text json, JsonPath path, Invocation call) {
    return JsonArgument.of(call).find(json, path);
  }

  /// Leaves the number in the invocation's parser, or makes the row NULL.
  private static boolean getNumber(Text json, JsonPath path, Invocation call) {
    JsonValue value = find(json, path, call);
    if (value != null && JsonCasts.parse(value, call.resultType(), call)) {
      return true;
    }
    if (value != null && value.kind() == JsonKind.NUMBER) {
      call.fail();
    }
    call.nullResult();
    return false;
  }

  private static String typeOfNumber(TextBuilder number, ValueParser parser) {
    for (int at = 1; at < number.length(); at++) {
      if (!Character.isDigit(number.bytes()[at])) {
        return "double";
      }
    }
    if (!parser.parse(number.bytes(), 0, number.length(), DataType.LARGEINT)) {
      return "double";
    }
    Int128 whole = parser.integer();
    return !whole.fitsLong() ? "largeint" : whole.low() == (int) whole.low() ? "int" : "bigint";
  }
}
