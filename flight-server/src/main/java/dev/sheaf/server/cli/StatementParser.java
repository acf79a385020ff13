package dev.sheaf.server.cli;

import java.util.List;
import java.util.function.Predicate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/// Tells the line editor when a statement is whole, and which word the cursor is at the end of.
record StatementParser(Predicate<String> isWhole) implements Parser {
  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isWhole.test(line)) {
      throw new EOFError(-1, -1, "The statement has not been ended yet");
    }
    int start = cursor;
    while (start > 0
        && (Character.isLetterOrDigit(line.charAt(start - 1)) || line.charAt(start - 1) == '_')) {
      start--;
    }
    start -= line.startsWith("`", start - 1) ? 1 : 0;
    return new AtWord(line, cursor, line.substring(start, cursor));
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  private record AtWord(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
