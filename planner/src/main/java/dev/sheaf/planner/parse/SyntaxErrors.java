package dev.sheaf.planner.parse;

import com.google.common.base.Ascii;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/// Says why text did not parse, telling a mistake from SQL that Sheaf lacks.
final class SyntaxErrors {
  private static final int MOST_ALTERNATIVES = 8;
  private static final int LONGEST_QUOTATION = 40;

  private static final Set<String> OTHER_STATEMENTS = Set.of("BEGIN", "COMMIT", "ROLLBACK");

  /// What may follow CREATE or DROP in the peers' SQL.
  private static final Set<String> OTHER_OBJECTS = Set.of("TEMPORARY", "FUNCTION", "TRIGGER");

  private SyntaxErrors() {}

  static SheafException unclosed(Token token) {
    return at(Tokens.location(token), "this " + token.getText() + " is never closed");
  }

  static SheafException at(Location location, String problem) {
    return new SheafException(
        ErrorCode.SYNTAX_ERROR, "Syntax error at " + location + ": " + problem);
  }

  static SheafException explain(RecognitionException failure, TokenStream tokens) {
    Token token = failure.getOffendingToken();
    String feature = missingFeature(token, tokens);
    if (feature != null) {
      return Tokens.location(token).unsupported(feature);
    }
    String found =
        token.getType() == Token.EOF
            ? "the statement ends too soon"
            : "unexpected " + quotation(token, tokens);
    // A failed choice knows only what could have begun it.
    boolean lookedAhead =
        failure instanceof NoViableAltException choice && !choice.getStartToken().equals(token);
    return at(
        Tokens.location(token), lookedAhead ? found : found + expected(failure, token, tokens));
  }

  private static String quotation(Token token, TokenStream tokens) {
    List<String> before =
        IntStream.range(0, token.getTokenIndex()).mapToObj(at -> tokens.get(at).getText()).toList();
    return Redaction.isSecret(before, token.getText())
        ? "text where a password or a key may stand"
        : Ascii.truncate(token.getText(), LONGEST_QUOTATION, "...");
  }

  private static String expected(RecognitionException failure, Token token, TokenStream tokens) {
    IntervalSet expected = failure.getExpectedTokens();
    if (expected.contains(Token.EOF)) {
      return previous(token, tokens) == SqlLexer.SEMICOLON ? "; send one statement at a time" : "";
    }
    if (expected.contains(SqlLexer.CASE)) {
      return "; expected an expression";
    }
    if (expected.contains(SqlLexer.BACKQUOTED)) {
      boolean isReserved = token.getText().matches("[A-Za-z]+");
      return "; expected a name" + (isReserved ? ", and a reserved word needs backticks" : "");
    }
    return expected.size() > MOST_ALTERNATIVES
        ? ""
        : expected.toList().stream()
            .map(SyntaxErrors::describe)
            .distinct()
            .collect(Collectors.joining(" or ", "; expected ", ""));
  }

  private static String describe(int type) {
    return switch (type) {
      case SqlLexer.IDENTIFIER -> "a word";
      case SqlParser.OPEN_TYPE -> "<";
      case SqlParser.OPEN_QUERY -> "(";
      case SqlLexer.INTEGER -> "a whole number";
      case SqlLexer.STRING -> "a string";
      case SqlLexer.DOUBLE_QUOTED -> "text in double quotes";
      default -> SqlLexer.VOCABULARY.getDisplayName(type).replace("'", "");
    };
  }

  private static @Nullable String missingFeature(Token token, TokenStream tokens) {
    String word = token.getText().toUpperCase(Locale.ROOT);
    if (token.getTokenIndex() == 0 && OTHER_STATEMENTS.contains(word)) {
      return word;
    }
    if (token.getTokenIndex() == 1 && OTHER_OBJECTS.contains(word)) {
      return tokens.get(0).getText().toUpperCase(Locale.ROOT) + " " + word;
    }
    if (token.getTokenIndex() == 2
        && tokens.get(1).getType() == SqlLexer.EXTERNAL
        && token.getType() == SqlLexer.TABLE) {
      return "CREATE EXTERNAL TABLE; create a catalog that has the table";
    }
    if (token.getTokenIndex() == 2 && tokens.get(1).getType() == SqlLexer.SYSTEM) {
      return "any ALTER SYSTEM but DECOMMISSION BACKEND (a node joins by starting with --join)";
    }
    boolean alters = tokens.get(0).getType() == SqlLexer.ALTER && token.getType() != Token.EOF;
    return alters && token.getTokenIndex() == 1
        ? "any ALTER but ALTER TABLE, VIEW, MATERIALIZED VIEW, DATABASE, USER, WORKLOAD GROUP and SYSTEM"
        : null;
  }

  private static int previous(Token token, TokenStream tokens) {
    return token.getTokenIndex() == 0 ? Token.EOF : tokens.get(token.getTokenIndex() - 1).getType();
  }
}
