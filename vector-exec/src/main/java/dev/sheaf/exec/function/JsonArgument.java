package dev.sheaf.exec.function;

import dev.sheaf.exec.json.JsonBuilder;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.TypeKind;
import org.jspecify.annotations.Nullable;

/// Reads a function's first argument, which is JSON or its text. Used by one thread.
final class JsonArgument {
  private final JsonValue stored = new JsonValue();
  private final JsonReader reader = new JsonReader();
  private final JsonBuilder scratch = new JsonBuilder();
  private final TextBuilder copy = new TextBuilder();
  private boolean isText;

  private JsonArgument() {}

  static JsonArgument of(Invocation call) {
    JsonArgument argument = call.state(JsonArgument.class, JsonArgument::new);
    argument.isText = call.type(0).kind() != TypeKind.JSON;
    return argument;
  }

  /// What the path leads to. Null if that is nothing, or if the argument is text that is not JSON.
  @Nullable JsonValue find(Text json, JsonPath path) {
    if (!isText) {
      return path.find(stored.at(json), 0, scratch);
    }
    JsonValue reached = reader.read(copy.clear().append(json).bytes(), 0, json.length(), path);
    return reached == null ? null : path.find(reached, path.forwardSteps(), scratch);
  }

  /// Whether the last argument was JSON.
  boolean wasWellFormed() {
    return !isText || reader.wasWellFormed();
  }
}
