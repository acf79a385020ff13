package dev.sheaf.planner.parse;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.LoadClauses;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.Trees;

/// Turns SQL text into syntax records.
public final class Parser {
  /// A parse tree takes some hundred bytes of heap for each token, outside the memory budget.
  public static final int MAX_TOKENS = 1_000_000;

  /// The lexer copies the text, and then each token.
  public static final int MAX_CHARACTERS = 32 << 20;

  private Parser() {}

  public static ParsedStatement statement(String sql) {
    CommonTokenStream tokens = Tokenizer.tokenize(sql);
    TermBuilder terms = new TermBuilder(tokens.getTokens());
    SqlParser.StatementContext tree = parse(tokens, SqlParser::singleStatement).statement();
    return new ParsedStatement(new StatementBuilder(terms).statement(tree), terms.parameterCount());
  }

  public static Term expression(String sql) {
    CommonTokenStream tokens = Tokenizer.tokenize(sql);
    return new TermBuilder(tokens.getTokens())
        .expression(parse(tokens, SqlParser::singleExpression).expression());
  }

  public static Query query(String sql) {
    CommonTokenStream tokens = Tokenizer.tokenize(sql);
    return new TermBuilder(tokens.getTokens())
        .queries()
        .query(parse(tokens, SqlParser::singleQuery).query());
  }

  public static LoadClauses loadClauses(String columns, String where) {
    List<LoadClauses.Item> items = new ArrayList<>();
    if (!columns.isBlank()) {
      CommonTokenStream tokens = Tokenizer.tokenize(columns);
      TermBuilder terms = new TermBuilder(tokens.getTokens());
      for (SqlParser.LoadColumnContext item : parse(tokens, SqlParser::loadColumns).loadColumn()) {
        items.add(
            new LoadClauses.Item(
                Tokens.name(item.identifier()),
                item.expression() == null ? null : terms.expression(item.expression())));
      }
      refuseMarks(terms);
    }
    List<Term> conditions = List.of();
    if (!where.isBlank()) {
      CommonTokenStream tokens = Tokenizer.tokenize(where);
      TermBuilder terms = new TermBuilder(tokens.getTokens());
      conditions = terms.expressions(parse(tokens, SqlParser::loadConditions).expressions());
      refuseMarks(terms);
    }
    return new LoadClauses(items, conditions);
  }

  private static void refuseMarks(TermBuilder terms) {
    if (terms.parameterCount() > 0) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, "A load takes no parameters");
    }
  }

  /// A query in which double quotes make strings, rewritten to mean the same in any `sql_mode`.
  public static String withSingleQuotes(String query) {
    CommonTokenStream tokens = Tokenizer.tokenize(query);
    CharStream source = tokens.getTokenSource().getInputStream();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (ParseTree node :
        Trees.findAllRuleNodes(parse(tokens, SqlParser::singleQuery), SqlParser.RULE_primary)) {
      if (node instanceof SqlParser.ReferenceContext reference
          && reference.getStart().getType() == SqlLexer.DOUBLE_QUOTED
          && !(node.getParent() instanceof SqlParser.OperandContext operand
              && operand.suffix(0) instanceof SqlParser.FieldContext)) {
        Token string = reference.getStart();
        text.append(source.getText(Interval.of(copied, string.getStartIndex() - 1)))
            .append(Expressions.literal(Tokens.string(string)).toSql(_ -> ""));
        copied = string.getStopIndex() + 1;
      }
    }
    return text + source.getText(Interval.of(copied, source.size() - 1));
  }

  /// A query that reads a table under its new name, and still calls it by the old. Empty unless the
  /// query has the name just once.
  public static Optional<String> withTableRenamed(String query, String from, String to) {
    CommonTokenStream tokens = Tokenizer.tokenize(query);
    List<SqlParser.SourceContext> uses =
        Trees.findAllRuleNodes(parse(tokens, SqlParser::singleQuery), SqlParser.RULE_source)
            .stream()
            .filter(
                node ->
                    node instanceof SqlParser.TableSourceContext table
                        && Tokens.parts(table.qualifiedName()).getLast().is(from))
            .map(SqlParser.SourceContext.class::cast)
            .toList();
    if (uses.size() != 1) {
      return Optional.empty();
    }
    boolean hasAlias =
        ((SqlParser.AliasedSourceContext) uses.getFirst().getParent()).identifier() != null;
    Token name = uses.getFirst().getStop();
    return Optional.of(
        query.substring(0, query.offsetByCodePoints(0, name.getStartIndex()))
            + Names.quote(to)
            + (hasAlias ? "" : " AS " + Names.quote(from))
            + query.substring(query.offsetByCodePoints(0, name.getStopIndex() + 1)));
  }

  /// The statements of a script, without their semicolons or the comments between them.
  public static List<String> split(String script) {
    SqlLexer lexer = Tokenizer.lexerOf(script);
    List<String> statements = new ArrayList<>();
    int start = -1;
    int stop = -1;
    Token token;
    do {
      token = lexer.nextToken();
      if (token.getType() == SqlLexer.UNCLOSED) {
        // No semicolon in the rest may end a statement, or quoted text would be run.
        start = start < 0 ? token.getStartIndex() : start;
        stop = lexer.getInputStream().size() - 1;
        lexer.getInputStream().seek(stop + 1);
      } else if (token.getType() != SqlLexer.SEMICOLON && token.getType() != Token.EOF) {
        start = start < 0 ? token.getStartIndex() : start;
        stop = token.getStopIndex();
      } else if (start >= 0) {
        statements.add(lexer.getInputStream().getText(Interval.of(start, stop)));
        start = -1;
      }
    } while (token.getType() != Token.EOF);
    return statements;
  }

  /// SLL prediction is the faster by far. It may reject valid text, so full LL has the last word.
  private static <T> T parse(CommonTokenStream tokens, Function<SqlParser, T> rule) {
    try {
      return rule.apply(new BoundedParser(tokens, PredictionMode.SLL));
    } catch (ParseCancellationException _) {
      tokens.seek(0);
    }
    try {
      return rule.apply(new BoundedParser(tokens, PredictionMode.LL));
    } catch (ParseCancellationException e) {
      throw SyntaxErrors.explain((RecognitionException) requireNonNull(e.getCause()), tokens);
    }
  }
}
