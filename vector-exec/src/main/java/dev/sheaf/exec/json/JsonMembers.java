package dev.sheaf.exec.json;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.text.TextBuilder;
import java.util.Arrays;

/// Walks over the members of one JSON object's text, and checks them, but copies nothing. Used by
/// one thread.
public final class JsonMembers {
  private final JsonReader reader = new JsonReader();
  private final JsonScanner text = reader.text;
  private final JsonScanner strings = new JsonScanner();
  private byte[] bytes = new byte[0];
  private boolean isFirst;
  private boolean isWhole;
  private int keyStart;
  private int keyEnd;
  private int valueStart;
  private int valueEnd;
  private boolean hasEscapes;

  /// Returns whether an object starts there.
  public boolean start(byte[] utf8, int from, int to) {
    bytes = utf8;
    text.reset(utf8, from, to);
    isFirst = true;
    isWhole = false;
    return text.take('{');
  }

  /// False at the end of the object, or where it is malformed: [#isWhole] says which.
  public boolean next() {
    if (text.take('}')) {
      isWhole = true;
      return false;
    }
    if (!(isFirst || text.take(',')) || !text.take('"')) {
      return false;
    }
    isFirst = false;
    keyStart = text.position();
    if (!text.string(null)) {
      return false;
    }
    keyEnd = text.position() - 1;
    if (!text.take(':')) {
      return false;
    }
    int first = text.peek();
    int escapes = text.escapes();
    valueStart = text.position();
    // Python writes these words, though JSON has none.
    boolean isValue =
        first == 'N'
            ? text.word("NaN")
            : reader.value(1, null)
                || (text.position() <= valueStart + 1
                    && text.word("Infinity")
                    && (first == 'I' || first == '-'));
    valueEnd = text.position();
    hasEscapes = text.escapes() != escapes;
    return isValue;
  }

  public boolean isWhole() {
    return isWhole;
  }

  /// How far it has read.
  public int position() {
    return text.position();
  }

  /// Whether the key is written as these bytes.
  public boolean keyIs(byte[] written) {
    return Arrays.equals(bytes, keyStart, keyEnd, written, 0, written.length);
  }

  public byte[] writtenKey() {
    return Arrays.copyOfRange(bytes, keyStart, keyEnd);
  }

  public TextBuilder appendKey(TextBuilder out) {
    return appendString(keyStart, keyEnd + 1, out);
  }

  /// A string's text includes its quotes.
  public int valueStart() {
    return valueStart;
  }

  public int valueEnd() {
    return valueEnd;
  }

  public boolean valueHasEscapes() {
    return hasEscapes;
  }

  /// Appends the characters of a value that is a string.
  public TextBuilder appendString(TextBuilder out) {
    return appendString(valueStart + 1, valueEnd, out);
  }

  private TextBuilder appendString(int from, int to, TextBuilder out) {
    strings.reset(bytes, from, to);
    checkState(strings.string(out));
    return out;
  }
}
