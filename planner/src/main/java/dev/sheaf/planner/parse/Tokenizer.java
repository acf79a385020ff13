package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayDeque;
import java.util.Deque;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;

/// Cuts text into tokens, and refuses what would make the parser run out of stack or heap.
///
/// It also gives some tokens a type by their neighbours. The parser would otherwise have to try two
/// readings side by side through a whole subquery, at a cost that grows with every level.
final class Tokenizer {
  private final CommonTokenStream tokens;
  private final Deque<Bracket> open = new ArrayDeque<>();

  /// @param isFirst whether it comes straight after the opening parenthesis that it is in
  private record Bracket(Token token, boolean isFirst) {}

  private Tokenizer(String sql) {
    this.tokens = new CommonTokenStream(lexerOf(sql));
  }

  static SqlLexer lexerOf(String sql) {
    if (sql.length() > Parser.MAX_CHARACTERS) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The SQL has more than %d characters; split it, or use bulk ingest"
              .formatted(Parser.MAX_CHARACTERS));
    }
    return new SqlLexer(CharStreams.fromString(sql));
  }

  static CommonTokenStream tokenize(String sql) {
    Tokenizer tokenizer = new Tokenizer(sql);
    CommonTokenStream tokens = tokenizer.tokens;
    for (Token token = tokens.LT(1); token.getType() != Token.EOF; token = tokens.LT(1)) {
      if (token.getTokenIndex() >= Parser.MAX_TOKENS) {
        throw new SheafException(
            ErrorCode.LIMIT_EXCEEDED,
            "The statement has more than %d tokens; split it, or use bulk ingest"
                .formatted(Parser.MAX_TOKENS));
      }
      tokenizer.visit(token);
      tokens.consume();
    }
    for (Token token : tokens.getTokens()) {
      if (token.getType() == SqlLexer.HINT) {
        Hints.checkComment(token);
      }
    }
    tokens.seek(0);
    return tokens;
  }

  private void visit(Token token) {
    switch (token.getType()) {
      case SqlLexer.OPEN, SqlLexer.OPEN_SQUARE, SqlLexer.OPEN_CURLY -> open(token);
      case SqlLexer.CLOSE, SqlLexer.CLOSE_SQUARE, SqlLexer.CLOSE_CURLY -> close();
      case SqlLexer.SELECT, SqlLexer.WITH, SqlLexer.VALUES -> {
        if (followsParenthesis()) {
          retype(tokens.LT(-1), SqlParser.OPEN_QUERY);
        }
      }
      case SqlLexer.ARROW -> {
        if (tokens.LA(2) != SqlLexer.STRING) {
          retype(token, SqlParser.LAMBDA);
        }
      }
      case SqlLexer.ARRAY, SqlLexer.MAP, SqlLexer.STRUCT -> {
        if (tokens.LA(2) == SqlLexer.LESS_THAN) {
          retype(tokens.LT(2), SqlParser.OPEN_TYPE);
        }
      }
      case SqlLexer.DOT -> {
        if (Tokens.isKeyword(tokens.LT(2))) {
          retype(tokens.LT(2), SqlLexer.IDENTIFIER);
        }
      }
      case SqlLexer.UNCLOSED -> throw SyntaxErrors.unclosed(token);
      default -> {}
    }
  }

  private void open(Token token) {
    open.push(new Bracket(token, followsParenthesis()));
    if (open.size() > Term.MAX_NESTING) {
      Term.checkNesting(open.size(), Tokens.location(token));
    }
  }

  /// Only what follows `((...)` shows that the outer parenthesis holds a query.
  private void close() {
    Bracket closed = open.poll();
    if (closed == null || !closed.isFirst()) {
      return;
    }
    switch (tokens.LA(2)) {
      case SqlLexer.UNION,
          SqlLexer.INTERSECT,
          SqlLexer.EXCEPT,
          SqlLexer.MINUS,
          SqlLexer.ORDER,
          SqlLexer.LIMIT,
          SqlLexer.OFFSET,
          SqlLexer.FETCH ->
          retype(open.element().token(), SqlParser.OPEN_QUERY);
      default -> {}
    }
  }

  private boolean followsParenthesis() {
    Token previous = tokens.LT(-1);
    return previous != null && previous.getType() == SqlLexer.OPEN;
  }

  private static void retype(Token token, int type) {
    ((CommonToken) token).setType(type);
  }
}
