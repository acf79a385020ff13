package dev.sheaf.exec.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.sheaf.exec.text.TextBuilder;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/// Turns JSON text into the stored form. Used by one thread.
///
/// Making a parser costs as much as reading a small document, so one parser reads many, as if they
/// were a single stream.
public final class JsonReader {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(JsonValue.MAX_DEPTH)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /// A parser remembers every key, so it is dropped after so much text. It is never closed, which
  /// would hand those keys to the factory.
  private static final int BYTES_PER_PARSER = 1 << 20;

  private final JsonBuilder builder = new JsonBuilder();
  private final Documents documents = new Documents();
  private @Nullable JsonParser idleParser;
  private boolean wellFormed;

  /// Null if the text is not JSON. The value is valid until the next call.
  public @Nullable JsonValue read(byte[] utf8, int from, int to) {
    return read(utf8, from, to, JsonPath.ROOT);
  }

  /// Reads only the value that the [JsonPath#forwardSteps] of a path lead to, and checks the rest.
  /// Null if there is none, or if the text is not JSON.
  public @Nullable JsonValue read(byte[] utf8, int from, int to, JsonPath path) {
    wellFormed = false;
    try {
      JsonParser parser = takeParser();
      long origin = documents.offer(utf8, from, to);
      if (parser.nextToken() == null) {
        return null;
      }
      builder.clear();
      boolean found = descend(parser, path, 0);
      parser.finishToken();
      long consumed = parser.currentLocation().getByteOffset() - origin;
      wellFormed = isBlank(utf8, from + (int) consumed, to);
      idleParser = wellFormed && origin < BYTES_PER_PARSER ? parser : null;
      return found && wellFormed ? builder.result() : null;
    } catch (StreamConstraintsException _) {
      throw JsonValue.tooDeep();
    } catch (IOException _) {
      return null;
    }
  }

  /// Whether the text of the last call was JSON.
  public boolean wasWellFormed() {
    return wellFormed;
  }

  private JsonParser takeParser() throws IOException {
    JsonParser parser = idleParser;
    idleParser = null;
    if (parser == null) {
      documents.served = 0;
      parser = FACTORY.createParser(documents);
    }
    return parser;
  }

  /// Moves to the end of the current value, copying what the path leads to inside it.
  private boolean descend(JsonParser parser, JsonPath path, int depth) throws IOException {
    if (depth == path.forwardSteps()) {
      copy(parser);
      return true;
    }
    JsonPath.Step step = path.step(depth);
    boolean seen = false;
    boolean found = false;
    if (step instanceof JsonPath.Member member && parser.isExpectedStartObjectToken()) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (!seen && key.equals(member.key())) {
          seen = true;
          found = descend(parser, path, depth + 1);
        } else {
          parser.skipChildren();
        }
      }
    } else if (step instanceof JsonPath.Element(int index) && parser.isExpectedStartArrayToken()) {
      for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
        if (i == index) {
          found = descend(parser, path, depth + 1);
        } else {
          parser.skipChildren();
        }
      }
    } else {
      parser.skipChildren();
    }
    return found;
  }

  private void copy(JsonParser parser) throws IOException {
    int open = 0;
    for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
      switch (token) {
        case START_OBJECT -> builder.open(JsonKind.OBJECT);
        case START_ARRAY -> builder.open(JsonKind.ARRAY);
        case END_OBJECT, END_ARRAY -> builder.close();
        case FIELD_NAME -> appendText(parser, builder.key());
        case VALUE_STRING -> appendText(parser, builder.scalar(JsonKind.STRING));
        case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
            appendText(parser, builder.scalar(JsonKind.NUMBER));
        case VALUE_TRUE -> builder.scalar(JsonKind.TRUE);
        case VALUE_FALSE -> builder.scalar(JsonKind.FALSE);
        default -> builder.scalar(JsonKind.NULL);
      }
      open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (open == 0) {
        return;
      }
    }
  }

  private static void appendText(JsonParser parser, TextBuilder out) throws IOException {
    char[] text = parser.getTextCharacters();
    int at = parser.getTextOffset();
    int end = at + parser.getTextLength();
    int written = out.extend(end - at);
    byte[] bytes = out.bytes();
    while (at < end && text[at] < 0x80) {
      bytes[written++] = (byte) text[at++];
    }
    out.truncate(written);
    while (at < end) {
      int codePoint = Character.codePointAt(text, at, end);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new IOException("Half of a surrogate pair is no character");
      }
      out.appendCodePoint(codePoint);
      at += Character.charCount(codePoint);
    }
  }

  private static boolean isBlank(byte[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      if (text[at] != ' ' && text[at] != '\n' && text[at] != '\r' && text[at] != '\t') {
        return false;
      }
    }
    return true;
  }

  /// The current document, then a space that ends a bare number, then the end of the stream, which
  /// only a broken document makes the parser reach.
  private static final class Documents extends InputStream {
    private byte[] bytes = new byte[0];
    private int at;
    private int end;
    private long served;

    /// Returns the document's offset in the stream.
    long offer(byte[] document, int from, int to) {
      bytes = document;
      at = from;
      end = to;
      return served;
    }

    @Override
    public int read() {
      if (at > end) {
        return -1;
      }
      served++;
      return at++ == end ? ' ' : bytes[at - 1] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
      if (at >= end) {
        return super.read(into, offset, most);
      }
      int count = Math.min(most, end - at);
      System.arraycopy(bytes, at, into, offset, count);
      at += count;
      served += count;
      return count;
    }
  }
}
