package dev.sheaf.exec.json;

import dev.sheaf.exec.text.TextBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Turns JSON text into the stored form. Used by one thread.
///
/// Both are UTF-8, so strings and numbers are copied as they are. A general parser, which decodes
/// them and is made anew for each text, took twice as long on documents the size of a row.
public final class JsonReader {
  final JsonScanner text = new JsonScanner();
  private final JsonBuilder builder = new JsonBuilder();
  private final TextBuilder key = new TextBuilder();
  private JsonPath path = JsonPath.ROOT;
  private boolean found;
  private boolean wellFormed;

  /// Null if the text is not JSON. The value is valid until the next call.
  public @Nullable JsonValue read(byte[] utf8, int from, int to) {
    return read(utf8, from, to, JsonPath.ROOT);
  }

  /// Reads only the value that the [JsonPath#forwardSteps] of a path lead to, and checks the rest.
  /// Null if there is none, or if the text is not JSON.
  public @Nullable JsonValue read(byte[] utf8, int from, int to, JsonPath way) {
    text.reset(utf8, from, to);
    builder.clear();
    path = way;
    found = false;
    wellFormed = follow(0) && text.isAtEnd();
    return found && wellFormed ? builder.result() : null;
  }

  /// Whether the text of the last call was JSON.
  public boolean wasWellFormed() {
    return wellFormed;
  }

  // Each of these moves past one value, which lies inside `depth` others, or else returns false.

  /// Copies what the rest of the path leads to.
  private boolean follow(int depth) {
    if (depth == path.forwardSteps()) {
      found = true;
      return value(depth, builder);
    }
    if (path.step(depth) instanceof JsonPath.Member(byte[] name) && text.take('{')) {
      return text.take('}') || followMember(name, depth + 1);
    }
    if (path.step(depth) instanceof JsonPath.Element(int index) && text.take('[')) {
      return text.take(']') || followElement(index, depth + 1);
    }
    return value(depth, null);
  }

  private boolean followMember(byte[] name, int depth) {
    boolean seen = false;
    do {
      if (!text.take('"') || !text.string(seen ? null : key.clear()) || !text.take(':')) {
        return false;
      }
      boolean wanted =
          !seen
              && key.length() == name.length
              && Arrays.equals(key.bytes(), 0, name.length, name, 0, name.length);
      seen |= wanted;
      if (!(wanted ? follow(depth) : value(depth, null))) {
        return false;
      }
    } while (text.take(','));
    return text.take('}');
  }

  private boolean followElement(int index, int depth) {
    int position = 0;
    do {
      if (!(position++ == index ? follow(depth) : value(depth, null))) {
        return false;
      }
    } while (text.take(','));
    return text.take(']');
  }

  /// Copies all of it, if there is somewhere to copy it to.
  boolean value(int depth, @Nullable JsonBuilder out) {
    return switch (text.peek()) {
      case '"' -> text.take('"') && text.string(scalar(JsonKind.STRING, out));
      case '{' -> container(JsonKind.OBJECT, depth, out);
      case '[' -> container(JsonKind.ARRAY, depth, out);
      case 't' -> word("true", JsonKind.TRUE, out);
      case 'f' -> word("false", JsonKind.FALSE, out);
      case 'n' -> word("null", JsonKind.NULL, out);
      default -> text.number(scalar(JsonKind.NUMBER, out));
    };
  }

  private boolean container(JsonKind kind, int depth, @Nullable JsonBuilder out) {
    if (depth == JsonValue.MAX_DEPTH) {
      throw JsonValue.tooDeep();
    }
    boolean isObject = kind == JsonKind.OBJECT;
    char closing = isObject ? '}' : ']';
    var _ = text.take(isObject ? '{' : '[');
    if (out != null) {
      out.open(kind);
    }
    if (text.peek() != closing) {
      do {
        if (isObject
            && !(text.take('"') && text.string(out == null ? null : out.key()) && text.take(':'))) {
          return false;
        }
        if (!value(depth + 1, out)) {
          return false;
        }
      } while (text.take(','));
    }
    if (out != null) {
      out.close();
    }
    return text.take(closing);
  }

  private boolean word(String letters, JsonKind kind, @Nullable JsonBuilder out) {
    var _ = scalar(kind, out);
    return text.word(letters);
  }

  private static @Nullable TextBuilder scalar(JsonKind kind, @Nullable JsonBuilder out) {
    return out == null ? null : out.scalar(kind);
  }
}
