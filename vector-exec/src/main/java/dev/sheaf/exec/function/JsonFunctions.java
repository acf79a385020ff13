package dev.sheaf.exec.function;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.json.JsonBuilder;
import dev.sheaf.exec.json.JsonEdit;
import dev.sheaf.exec.json.JsonKind;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonPrinter;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import org.jspecify.annotations.Nullable;

/// Functions that make, change or write JSON. A SQL string that they are given as a value becomes a
/// JSON string, and NULL becomes `null`.
final class JsonFunctions {
  private static final String CHANGE = "JSON, VARCHAR, ANY... -> JSON";

  private JsonFunctions() {}

  /// Each change reads what the one before it wrote.
  private static final class Drafts {
    private final JsonBuilder[] builders = {new JsonBuilder(), new JsonBuilder()};
  }

  @Scalar(
      name = {"parse_json", "json_parse", "jsonb_parse"},
      type = "VARCHAR -> JSON",
      doc = "`CAST(text AS JSON)`: the value that the text spells.")
  static @Nullable TextBuilder parse(Text text, Invocation call) {
    return JsonCasts.textToJson(text, call);
  }

  @Scalar(
      name = {"json_parse_error_to_null", "try_parse_json"},
      type = "VARCHAR -> JSON",
      doc = "Like `parse_json`, but NULL if the text is not JSON.")
  static @Nullable TextBuilder parseOrNull(Text text, Invocation call) {
    return JsonQueryFunctions.query(text, JsonPath.ROOT, call);
  }

  @Scalar(
      name = "json_parse_error_to_value",
      type = "VARCHAR, JSON -> JSON",
      doc = "Like `parse_json`, but `otherwise` if the text is not JSON.")
  static TextBuilder parseOrElse(Text text, Text otherwise, Invocation call) {
    TextBuilder parsed = parseOrNull(text, call);
    return parsed != null ? parsed : call.builder().append(otherwise);
  }

  @Scalar(
      name = "to_json",
      type = "ANY -> JSON",
      doc = "The value as JSON. An ARRAY becomes an array, and a MAP or STRUCT an object.")
  static TextBuilder toJson(Invocation call) {
    return JsonCasts.addArgument(0, JsonCasts.builder(call), call).stored();
  }

  @Scalar(
      name = "json_array",
      type = {"-> JSON", "ANY... -> JSON"},
      strict = false,
      doc = "An array of the arguments.")
  static TextBuilder array(Invocation call) {
    JsonBuilder out = JsonCasts.builder(call).open(JsonKind.ARRAY);
    for (int i = 0; i < call.argumentCount(); i++) {
      JsonCasts.addArgument(i, out, call);
    }
    return out.close().stored();
  }

  @Scalar(
      name = "json_object",
      type = {"-> JSON", "ANY... -> JSON"},
      strict = false,
      doc =
          "An object of keys and values, given in turn. A last key alone has `null`, and a NULL key is an error.")
  static @Nullable TextBuilder object(Invocation call) {
    JsonBuilder out = JsonCasts.builder(call).open(JsonKind.OBJECT);
    for (int i = 0; i < call.argumentCount(); i += 2) {
      if (call.isNull(i)) {
        return call.failText();
      }
      if (call.type(i).isText()) {
        out.key().append(call.text(i));
      } else {
        JsonBuilder key = call.state(Drafts.class, Drafts::new).builders[0].clear();
        JsonPrinter.printUnquoted(JsonCasts.addArgument(i, key, call).result(), out.key());
      }
      if (i + 1 < call.argumentCount()) {
        JsonCasts.addArgument(i + 1, out, call);
      } else {
        out.scalar(JsonKind.NULL);
      }
    }
    return out.close().stored();
  }

  @Scalar(
      name = "json_set",
      type = CHANGE,
      strict = false,
      doc =
          "Puts a value at a path whose parent exists, for each path and value in turn. An index past the end appends.")
  static @Nullable TextBuilder set(Text json, Invocation call) {
    return edit(JsonEdit.SET, json, call);
  }

  @Scalar(
      name = "json_insert",
      type = CHANGE,
      strict = false,
      doc = "Like `json_set`, only where there is no value.")
  static @Nullable TextBuilder insert(Text json, Invocation call) {
    return edit(JsonEdit.INSERT, json, call);
  }

  @Scalar(
      name = "json_replace",
      type = CHANGE,
      strict = false,
      doc = "Like `json_set`, only where there is a value.")
  static @Nullable TextBuilder replace(Text json, Invocation call) {
    return edit(JsonEdit.REPLACE, json, call);
  }

  @Scalar(
      name = "json_remove",
      type = "JSON, VARCHAR... -> JSON",
      doc = "Removes the value at each path in turn.")
  static @Nullable TextBuilder remove(Text json, Invocation call) {
    return edit(JsonEdit.REMOVE, json, call);
  }

  @Scalar(name = "json_string", type = "JSON -> VARCHAR", doc = "The text of the value.")
  static TextBuilder print(Text json, Invocation call) {
    return JsonPrinter.print(JsonCasts.window(json, call), call.builder());
  }

  @Scalar(
      name = "json_pretty",
      type = "JSON -> VARCHAR",
      doc = "The text of the value, on indented lines.")
  static TextBuilder printIndented(Text json, Invocation call) {
    return JsonPrinter.printIndented(JsonCasts.window(json, call), call.builder());
  }

  @Scalar(
      name = "json_quote",
      type = "VARCHAR -> VARCHAR",
      doc = "The text in double quotes, with JSON's escapes.")
  static TextBuilder quote(Text text, Invocation call) {
    return JsonPrinter.closeString(1, call.builder().append('"').append(text));
  }

  @Scalar(
      name = "json_unquote",
      type = "VARCHAR -> VARCHAR",
      doc = "The reverse of `json_quote`. Text that is not in double quotes is unchanged.")
  static @Nullable TextBuilder unquote(Text text, Invocation call) {
    if (text.length() < 2 || text.byteAt(0) != '"' || text.byteAt(text.length() - 1) != '"') {
      return call.builder().append(text);
    }
    JsonValue string = JsonArgument.of(call).find(text, JsonPath.ROOT);
    return string == null ? call.failText() : string.appendContent(call.builder());
  }

  @Scalar(name = "json_unquote", type = "JSON -> VARCHAR")
  static TextBuilder unquoteValue(Text json, Invocation call) {
    return JsonPrinter.printUnquoted(JsonCasts.window(json, call), call.builder());
  }

  private static @Nullable TextBuilder edit(JsonEdit edit, Text json, Invocation call) {
    int stride = edit == JsonEdit.REMOVE ? 1 : 2;
    JsonBuilder[] drafts = call.state(Drafts.class, Drafts::new).builders;
    JsonBuilder draft = null;
    for (int i = 1; i < call.argumentCount(); i += stride) {
      if (call.isNull(0) || call.isNull(i)) {
        return null;
      }
      if (i + stride > call.argumentCount() || !call.type(i).isText()) {
        throw new SheafException(
            ErrorCode.INVALID_VALUE, "After the JSON, paths and values must come in pairs");
      }
      JsonValue value =
          stride == 1
              ? JsonCasts.builder(call).result()
              : JsonCasts.addArgument(i + 1, JsonCasts.builder(call), call).result();
      JsonValue document =
          draft == null ? JsonArgument.of(call).find(json, JsonPath.ROOT) : draft.result();
      draft = drafts[i / stride % 2].clear();
      edit.apply(requireNonNull(document), call.compiled(i, JsonPath.class), value, draft);
    }
    return requireNonNull(draft).stored();
  }
}
