package dev.sheaf.planner.parse;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/// Reads names, strings and counts out of their tokens.
final class Tokens {
  private Tokens() {}

  static Location location(Token token) {
    return new Location(token.getLine(), token.getCharPositionInLine() + 1);
  }

  static Location location(ParserRuleContext node) {
    return location(node.getStart());
  }

  /// The text as it was written, with its spaces.
  static String source(ParserRuleContext node) {
    return node.getStart()
        .getInputStream()
        .getText(Interval.of(node.getStart().getStartIndex(), node.getStop().getStopIndex()));
  }

  static boolean isKeyword(Token token) {
    return isKeyword(token.getType());
  }

  static boolean isKeyword(int type) {
    String spelling = SqlLexer.VOCABULARY.getLiteralName(type);
    return spelling != null && Character.isLetter(spelling.charAt(1));
  }

  /// A name in a place where even a reserved word can only be one.
  static Name anyWord(Token token) {
    return switch (token.getType()) {
      case SqlLexer.IDENTIFIER, SqlLexer.BACKQUOTED, SqlLexer.DOUBLE_QUOTED -> name(token);
      default -> {
        if (!isKeyword(token)) {
          throw SyntaxErrors.at(location(token), "expected a name");
        }
        yield name(token);
      }
    };
  }

  static Name name(ParserRuleContext identifier) {
    return name(identifier.getStart());
  }

  static Name name(Token token) {
    String text = token.getText();
    if (token.getType() != SqlLexer.BACKQUOTED && token.getType() != SqlLexer.DOUBLE_QUOTED) {
      return new Name(text, null, location(token));
    }
    String quote = text.substring(0, 1);
    return new Name(
        text.substring(1, text.length() - 1).replace(quote + quote, quote),
        token.getType() == SqlLexer.DOUBLE_QUOTED ? string(token) : null,
        location(token));
  }

  static List<Name> names(SqlParser.@Nullable NamesContext list) {
    return list == null ? List.of() : list.identifier().stream().map(Tokens::name).toList();
  }

  static List<Name> parts(SqlParser.@Nullable QualifiedNameContext name) {
    return name == null ? List.of() : name.identifier().stream().map(Tokens::name).toList();
  }

  /// Empty if the text is absent.
  static String string(SqlParser.@Nullable TextContext text) {
    return text == null ? "" : string(text.getStart());
  }

  /// Backslashes escape as in MySQL, and stay before `%` and `_` for LIKE to see.
  static String string(Token token) {
    String quoted = token.getText();
    int end = quoted.length() - 1;
    StringBuilder text = new StringBuilder(end);
    for (int at = 1; at < end; at++) {
      char character = quoted.charAt(at);
      if (character == quoted.charAt(0)) {
        at++;
      } else if (character == '\\' && at + 1 < end) {
        character = quoted.charAt(++at);
        if (character == '%' || character == '_') {
          text.append('\\');
        }
        int escape = "0bnrtZ".indexOf(character);
        character = escape < 0 ? character : "\0\b\n\r\t\032".charAt(escape);
      }
      text.append(character);
    }
    return text.toString();
  }

  static int count(Token integer, int least, int most, String what) {
    Integer count = Ints.tryParse(integer.getText());
    if (count == null || count < least || count > most) {
      throw location(integer)
          .error(
              ErrorCode.INVALID_STATEMENT,
              "%s must be from %d to %d, not %s",
              what,
              least,
              most,
              integer.getText());
    }
    return count;
  }

  static long positive(Token integer) {
    Long number = Longs.tryParse(integer.getText());
    if (number == null || number < 1) {
      throw location(integer)
          .error(ErrorCode.INVALID_STATEMENT, "%s is no positive BIGINT", integer.getText());
    }
    return number;
  }
}
