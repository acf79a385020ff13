package dev.sheaf.planner.parse;

import com.google.common.base.CharMatcher;
import dev.sheaf.planner.grammar.SqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/// The words of SQL text, for editors. The text need not be valid, or whole.
public final class Lexicon {
  private Lexicon() {}

  public enum Kind {
    KEYWORD,
    NAME,
    NUMBER,
    STRING,
    COMMENT,
    SYMBOL
  }

  /// The characters from `start` up to `end`.
  public record Word(Kind kind, int start, int end) {}

  /// In capitals, and in order.
  public static List<String> keywords() {
    return IntStream.rangeClosed(1, SqlLexer.VOCABULARY.getMaxTokenType())
        .filter(Tokens::isKeyword)
        .mapToObj(type -> SqlLexer.VOCABULARY.getLiteralName(type).replace("'", ""))
        .sorted()
        .toList();
  }

  /// Comments that follow each other are one word. What is never closed runs to the end.
  public static List<Word> words(String text) {
    SqlLexer lexer = new SqlLexer(CharStreams.fromString(text));
    List<Word> words = new ArrayList<>();
    int end = 0;
    // The lexer counts code points.
    int points = 0;
    while (end < text.length()) {
      Token token = lexer.nextToken();
      int start = text.offsetByCodePoints(end, token.getStartIndex() - points);
      String skipped = text.substring(end, start);
      if (skipped.contains("--") || skipped.contains("/*")) {
        words.add(new Word(Kind.COMMENT, end, start));
      }
      if (token.getType() == Token.EOF) {
        break;
      }
      points = token.getStopIndex() + 1;
      boolean isUnclosed = token.getType() == SqlLexer.UNCLOSED;
      end = isUnclosed ? text.length() : start + token.getText().length();
      words.add(new Word(kindOf(token), start, end));
    }
    return words;
  }

  private static Kind kindOf(Token token) {
    return switch (token.getType()) {
      case SqlLexer.IDENTIFIER, SqlLexer.BACKQUOTED, SqlLexer.DOUBLE_QUOTED -> Kind.NAME;
      case SqlLexer.STRING, SqlLexer.BINARY -> Kind.STRING;
      case SqlLexer.HINT -> Kind.COMMENT;
      case SqlLexer.UNCLOSED ->
          switch (token.getText()) {
            case "'" -> Kind.STRING;
            case "/*" -> Kind.COMMENT;
            default -> Kind.NAME;
          };
      default -> {
        if (Tokens.isKeyword(token)) {
          yield Kind.KEYWORD;
        }
        yield CharMatcher.inRange('0', '9').matchesAnyOf(token.getText())
            ? Kind.NUMBER
            : Kind.SYMBOL;
      }
    };
  }
}
