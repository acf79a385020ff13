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
  private int leadStart;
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

  /// Like [#nextKey], if the text up to the value is the same as an earlier member's [#lead]. That
  /// is then known to be well formed, and is passed over at once.
  public boolean nextHasLead(byte[] lead) {
    return text.skip(lead);
  }

  /// The text from the end of the value before, or from the opening brace, up to this value.
  public byte[] lead() {
    return Arrays.copyOfRange(bytes, leadStart, text.position());
  }

  /// Moves past the next key. False at the end of the object, or where it is malformed: [#isWhole]
  /// says which.
  public boolean nextKey() {
    leadStart = text.position();
    if (text.take('}')) {
      isWhole = true;
      return false;
    }
    if (!(isFirst || text.take(',')) || !text.take('"')) {
      return false;
    }
    keyStart = text.position();
    if (!text.string(null)) {
      return false;
    }
    keyEnd = text.position() - 1;
    return text.take(':');
  }

  /// Moves past the value that follows a key, unless it is malformed.
  public boolean nextValue() {
    int first = text.peek();
    int escapes = text.escapes();
    isFirst = false;
    valueStart = text.position();
    boolean isValue =
        switch (first) {
          case '"' -> text.take('"') && text.string(null);
          case '{', '[', 't', 'f', 'n' -> reader.value(1, null);
          // Python writes these words, though JSON has none.
          case 'N' -> text.word("NaN");
          default ->
              text.number(null)
                  || (text.position() == valueStart + (first == '-' ? 1 : 0)
                      && text.word("Infinity"));
        };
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
