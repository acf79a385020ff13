package dev.sheaf.exec.format;

import com.google.common.collect.Iterables;
import dev.sheaf.exec.json.JsonReader;
import dev.sheaf.exec.json.JsonValue;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.text.Cursor;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;

/// Reads what [NestedFormatter] writes. It also takes white space, single quotes or none, JSON's
/// escapes, and a struct's fields in any order, or in order without names. Used by one thread.
public final class NestedParser {
  private final ValueParser parser;
  private final JsonReader jsonReader = new JsonReader();
  private final TextBuilder token = new TextBuilder();
  private byte[] bytes = new byte[0];
  private int at;
  private int end;
  private boolean quoted;

  public NestedParser(ZoneId zone) {
    this.parser = new ValueParser(zone);
  }

  /// Whether the bytes are a value of the builder's type, which it then holds.
  public boolean parse(byte[] source, int from, int to, NestedBuilder out) {
    Objects.checkFromToIndex(from, to, source.length);
    bytes = source;
    at = from;
    end = to;
    return value(out.clear()) && peek() < 0;
  }

  private boolean value(NestedBuilder out) {
    TypeKind kind = out.type().kind();
    if (kind == TypeKind.STRUCT) {
      return take('{') && struct(out);
    }
    boolean isMap = kind == TypeKind.MAP;
    char closer = isMap ? '}' : ']';
    if (!take(isMap ? '{' : '[')) {
      return false;
    }
    if (take(closer)) {
      return true;
    }
    do {
      if ((isMap && !(element(out, true) && take(':'))) || !element(out, false)) {
        return false;
      }
    } while (take(','));
    return take(closer) && !out.hasNullKey();
  }

  /// Finds where each field's text starts, and then reads the fields in the type's order.
  private boolean struct(NestedBuilder out) {
    List<Field> fields = out.type().fields();
    int[] starts = new int[fields.size()];
    int position = 0;
    do {
      int start = at;
      int field = position++;
      if (readToken(true) && take(':')) {
        String name = token.toString();
        field = Iterables.indexOf(fields, each -> each.name().equalsIgnoreCase(name));
        start = at;
      }
      at = start;
      if (field < 0 || field >= starts.length || starts[field] != 0 || !skipElement(false)) {
        return false;
      }
      starts[field] = start;
    } while (take(','));
    int closer = at;
    for (int start : starts) {
      at = start;
      if (start == 0) {
        out.addNull();
      } else if (!element(out, false) || (peek() != ',' && peek() != '}')) {
        return false;
      }
    }
    at = closer;
    return take('}');
  }

  private boolean element(NestedBuilder out, boolean isKey) {
    DataType type = out.nextType();
    if (type.isNested() && (peek() == '[' || peek() == '{')) {
      NestedBuilder child = out.child();
      boolean parsed = value(child);
      if (parsed) {
        out.add(child);
      }
      return parsed;
    }
    int start = at;
    if (!readToken(isKey)) {
      return false;
    }
    if (!quoted && token.length() == 4 && token.toString().equalsIgnoreCase("null")) {
      out.addNull();
      return true;
    }
    return type.kind() == TypeKind.JSON ? json(start, out) : !type.isNested() && scalar(type, out);
  }

  private boolean json(int start, NestedBuilder out) {
    JsonValue value = jsonReader.read(bytes, start, at);
    if (value != null) {
      value.appendStored(token.clear());
      out.addBytes(token.bytes(), 0, token.length());
    }
    return value != null;
  }

  private boolean scalar(DataType type, NestedBuilder out) {
    if (type.physical() == PhysicalType.BYTES) {
      out.addBytes(token.bytes(), 0, token.length());
      return type.precision() == 0 || ValueText.fits(token.toString(), type);
    }
    if (!parser.parse(token.bytes(), 0, token.length(), type)) {
      return false;
    }
    if (type.isFloatingPoint()) {
      out.addDouble(parser.real());
    } else {
      out.addWide(parser.integer().high(), parser.integer().low());
    }
    return true;
  }

  /// Reads a string without its quotes and escapes, or else the text of an element as it stands.
  private boolean readToken(boolean isKey) {
    int quote = peek();
    quoted = quote == '"' || quote == '\'';
    token.clear();
    if (quoted) {
      return readString();
    }
    int start = at;
    boolean found = skipElement(isKey);
    int last = at;
    while (last > start && Cursor.isSpace(bytes[last - 1])) {
      last--;
    }
    token.append(bytes, start, last);
    return found && last > start;
  }

  private boolean readString() {
    byte quote = bytes[at++];
    while (at < end && bytes[at] != quote) {
      if (bytes[at] != '\\') {
        token.append(bytes[at++]);
      } else if (++at == end || !readEscape()) {
        return false;
      }
    }
    return at++ < end;
  }

  private boolean readEscape() {
    byte letter = bytes[at++];
    if (letter != 'u') {
      int control = "btnfr".indexOf(letter);
      token.append(control < 0 ? letter : "\b\t\n\f\r".charAt(control));
      return true;
    }
    int code = readHex();
    if (code >= 0 && Character.isSurrogate((char) code)) {
      int low = at + 1 < end && bytes[at++] == '\\' && bytes[at++] == 'u' ? readHex() : -1;
      boolean paired = Character.isSurrogatePair((char) code, (char) low);
      code = paired ? Character.toCodePoint((char) code, (char) low) : -1;
    }
    token.appendCodePoint(Math.max(code, 0));
    return code >= 0;
  }

  /// Four digits, or a negative number.
  private int readHex() {
    int code = 0;
    for (int i = 0; i < 4; i++) {
      code = at < end ? code << 4 | Character.digit(bytes[at++], 16) : -1;
    }
    return code;
  }

  /// Moves to the comma, bracket or, after a key, colon that ends an element, if there is one.
  private boolean skipElement(boolean isKey) {
    // A quote starts a string only where a value may start, so that `it's` is a bare word.
    boolean atStart = true;
    for (int depth = 0, next = peek(); next >= 0; next = peek()) {
      if (atStart && (next == '"' || next == '\'')) {
        int kept = token.length();
        boolean closed = readString();
        token.truncate(kept);
        if (!closed) {
          return false;
        }
        atStart = false;
        continue;
      }
      boolean closes = next == ']' || next == '}';
      if (depth == 0 && (closes || next == ',' || (isKey && next == ':'))) {
        return true;
      }
      boolean opens = next == '[' || next == '{';
      depth += opens ? 1 : closes ? -1 : 0;
      atStart = opens || next == ',' || next == ':';
      at++;
    }
    return false;
  }

  private boolean take(char expected) {
    boolean found = peek() == expected;
    at += found ? 1 : 0;
    return found;
  }

  /// Passes over white space, and gives the next byte, or -1 at the end.
  private int peek() {
    while (at < end && Cursor.isSpace(bytes[at])) {
      at++;
    }
    return at < end ? bytes[at] & 0xFF : -1;
  }
}
