package dev.sheaf.planner.parse;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import dev.sheaf.planner.syntax.Term.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Builds the terms of one statement from its parse tree.
final class TermBuilder {
  private static final Term.Use IN = new Term.Quantified(ComparisonOperator.EQUAL, false);

  /// Where each `?` is among the tokens, ascending.
  private final int[] parameters;

  private final QueryBuilder queries;
  private int depth;

  TermBuilder(List<Token> tokens) {
    this.parameters =
        tokens.stream()
            .filter(token -> token.getType() == SqlLexer.PARAMETER)
            .mapToInt(Token::getTokenIndex)
            .toArray();
    this.queries = new QueryBuilder(this);
  }

  QueryBuilder queries() {
    return queries;
  }

  List<Query.SortItem> order(SqlParser.@Nullable OrderByContext node) {
    if (node == null) {
      return List.of();
    }
    List<Query.SortItem> items = new ArrayList<>();
    for (SqlParser.SortItemContext item : node.sortItem()) {
      boolean descending = item.DESC() != null;
      boolean nullsFirst = item.NULLS() == null ? !descending : item.FIRST() != null;
      items.add(new Query.SortItem(expression(item.expression()), descending, nullsFirst));
    }
    return items;
  }

  int parameterCount() {
    return parameters.length;
  }

  List<Term> expressions(SqlParser.@Nullable ExpressionsContext list) {
    List<Term> terms = new ArrayList<>();
    if (list != null) {
      list.expression().forEach(node -> terms.add(expression(node)));
    }
    return terms;
  }

  Term expression(SqlParser.ExpressionContext node) {
    List<Term> alternatives = new ArrayList<>(1);
    for (SqlParser.ConjunctionContext conjunction : node.conjunction()) {
      List<Term> conditions = new ArrayList<>(1);
      conjunction.predicate().forEach(predicate -> conditions.add(predicate(predicate)));
      alternatives.add(chain(Operator.AND, conditions));
    }
    return chain(Operator.OR, alternatives);
  }

  Term operand(SqlParser.OperandContext node) {
    List<Token> signs = node.signs;
    Term term;
    if (isNegativeInteger(node)) {
      // Read as one number, since the least LARGEINT has no positive twin.
      Location location = Tokens.location(signs.getLast());
      Expression.Literal number =
          location.blame(() -> Expressions.number("-" + node.getStop().getText()));
      term = Term.constant(number, location);
      signs = signs.subList(0, signs.size() - 1);
    } else {
      term = primary(node.primary());
    }
    for (SqlParser.SuffixContext suffix : node.suffix()) {
      term = suffix(term, suffix);
    }
    for (Token sign : signs.reversed()) {
      term =
          switch (sign.getText()) {
            case "-" -> Term.of(Operator.NEGATE, List.of(term), Tokens.location(sign));
            case "~" -> call("bitnot", sign, List.of(term));
            case "!" -> not(term);
            default -> term;
          };
    }
    return term;
  }

  private static boolean isNegativeInteger(SqlParser.OperandContext node) {
    return !node.signs.isEmpty()
        && node.signs.getLast().getText().equals("-")
        && node.getStop().getType() == SqlLexer.INTEGER
        && node.getStop().getText().length() > DataType.MAX_DECIMAL_DIGITS
        && node.getStop().equals(node.primary().getStart());
  }

  private Term suffix(Term value, SqlParser.SuffixContext node) {
    return switch (node) {
      case SqlParser.FieldContext field -> {
        Name name = Tokens.name(field.identifier());
        if (!(value.form() instanceof Term.Reference(List<Name> parts))) {
          yield term(new Term.Member(name), List.of(value), node);
        }
        // Only the binder knows where the name of a column ends and those of its fields begin.
        Term.checkNesting(parts.size(), name.location());
        List<Name> longer = Stream.concat(parts.stream(), Stream.of(name)).toList();
        yield Term.of(new Term.Reference(longer), List.of(), value.location());
      }
      case SqlParser.SubscriptContext index ->
          term(Operator.SUBSCRIPT, List.of(value, expression(index.expression())), node);
      case SqlParser.JsonPathContext path ->
          term(
              path.ARROW() == null ? function("get_json_string", path.arrow) : Operator.ARROW,
              List.of(value, atom(path.STRING().getSymbol())),
              node);
      case SqlParser.AtTimeZoneContext zone -> {
        StatementBuilder.expectOneOf(zone.IDENTIFIER(0).getSymbol(), "TIME");
        StatementBuilder.expectOneOf(zone.IDENTIFIER(1).getSymbol(), "ZONE");
        yield term(Operator.AT_TIME_ZONE, List.of(value, primary(zone.primary())), node);
      }
      default -> throw unknown(node);
    };
  }

  Term atom(Token token) {
    Location location = Tokens.location(token);
    Term.Form form =
        switch (token.getType()) {
          case SqlLexer.PARAMETER ->
              new Term.Parameter(Arrays.binarySearch(parameters, token.getTokenIndex()));
          case SqlLexer.DEFAULT -> Operator.DEFAULT;
          default -> new Term.Constant(literal(token, location));
        };
    return Term.of(form, List.of(), location);
  }

  private static Expression.Literal literal(Token token, Location location) {
    return switch (token.getType()) {
      case SqlLexer.STRING -> Expressions.literal(Tokens.string(token));
      case SqlLexer.TRUE -> Expression.Literal.TRUE;
      case SqlLexer.FALSE -> Expression.Literal.FALSE;
      case SqlLexer.NULL -> Expression.Literal.NULL;
      case SqlLexer.BINARY -> {
        String text = token.getText();
        try {
          byte[] bytes = HexFormat.of().parseHex(text, 2, text.length() - 1);
          yield new Expression.Literal(Value.of(bytes), DataType.VARBINARY);
        } catch (IllegalArgumentException _) {
          throw SyntaxErrors.at(location, "x'...' takes pairs of hexadecimal digits");
        }
      }
      default -> location.blame(() -> Expressions.number(token.getText()));
    };
  }

  private Term predicate(SqlParser.PredicateContext node) {
    Term term = arithmetic(node.arithmetic());
    for (SqlParser.TestContext test : node.test()) {
      term = test(term, test);
    }
    for (int count = node.NOT().size(); count > 0; count--) {
      term = not(term);
    }
    return term;
  }

  private Term test(Term value, SqlParser.TestContext node) {
    Location location = Tokens.location(node);
    if (value.form() instanceof Term.Comparison
        && value.operands().getLast().form() == Operator.CONCATENATE
        && !(node instanceof SqlParser.IsContext)) {
      throw location.error(ErrorCode.TYPE_MISMATCH, "|| joins strings; for conditions, write OR");
    }
    List<Term> operands = new ArrayList<>(List.of(value));
    node.getRuleContexts(SqlParser.ArithmeticContext.class)
        .forEach(operand -> operands.add(arithmetic(operand)));
    boolean negated = node.getToken(SqlLexer.NOT, 0) != null;
    Term.Form form =
        switch (node) {
          case SqlParser.ComparisonContext test ->
              new Term.Comparison(comparison(test.comparator().getStart()));
          case SqlParser.QuantifiedContext test ->
              subquery(
                  test.query(),
                  new Term.Quantified(
                      comparison(test.comparator().getStart()), test.ALL() != null));
          case SqlParser.InContext test when test.query() != null -> subquery(test.query(), IN);
          case SqlParser.BetweenContext _ -> Operator.BETWEEN;
          case SqlParser.InContext test -> {
            List<Term> candidates = expressions(test.expressions());
            // A second pair of parentheses does not make the rows of a subquery one value.
            if (candidates.size() == 1
                && candidates.getFirst().form()
                    instanceof Term.Subquery(Query query, Term.ItsValue _, String text)) {
              yield new Term.Subquery(query, IN, text);
            }
            operands.addAll(candidates);
            yield Operator.IN;
          }
          case SqlParser.LikeContext test -> {
            if (test.STRING() != null) {
              operands.add(atom(test.STRING().getSymbol()));
            }
            if (test.ILIKE() != null) {
              yield Operator.ILIKE;
            }
            yield test.LIKE() != null
                ? Operator.LIKE
                : new Term.Call(new Name("regexp", null, location));
          }
          case SqlParser.IsContext test ->
              test.NULL() != null
                  ? Operator.IS_NULL
                  : test.TRUE() != null ? Operator.IS_TRUE : Operator.IS_FALSE;
          case SqlParser.IsDistinctContext _ -> {
            negated = !negated;
            yield new Term.Comparison(ComparisonOperator.NULL_SAFE_EQUAL);
          }
          default -> throw unknown(node);
        };
    Term term = Term.of(form, operands, location);
    return negated ? not(term) : term;
  }

  private Term.Form subquery(SqlParser.QueryContext node, Term.Use use) {
    return new Term.Subquery(queries.query(node), use, Tokens.source(node));
  }

  private static ComparisonOperator comparison(Token operator) {
    String symbol = operator.getText();
    for (ComparisonOperator candidate : ComparisonOperator.values()) {
      if (candidate.symbol().equals(symbol)) {
        return candidate;
      }
    }
    return ComparisonOperator.NOT_EQUAL; // Spelled "!=".
  }

  Term arithmetic(SqlParser.ArithmeticContext node) {
    Token operator = node.operator;
    if (operator == null) {
      return operand(node.operand());
    }
    Location location = Tokens.location(operator);
    Term.checkNesting(++depth, location);
    List<Term> operands = List.of(arithmetic(node.arithmetic(0)), arithmetic(node.arithmetic(1)));
    depth--;
    String symbol = operator.getText().toUpperCase(Locale.ROOT);
    Term.Form form =
        switch (symbol) {
          case "+" -> new Term.Arithmetic(ArithmeticOperator.ADD);
          case "-" -> new Term.Arithmetic(ArithmeticOperator.SUBTRACT);
          case "*" -> new Term.Arithmetic(ArithmeticOperator.MULTIPLY);
          case "/" -> new Term.Arithmetic(ArithmeticOperator.DIVIDE);
          case "DIV" -> new Term.Arithmetic(ArithmeticOperator.INTEGER_DIVIDE);
          case "%", "MOD" -> new Term.Arithmetic(ArithmeticOperator.MODULO);
          case "||" -> Operator.CONCATENATE;
          case "&" -> function("bitand", operator);
          case "|" -> function("bitor", operator);
          case "^" -> function("bitxor", operator);
          case "<<" -> function("bit_shift_left", operator);
          case ">" -> function("bit_shift_right", operator);
          default -> throw unknown(node);
        };
    return Term.of(form, operands, location);
  }

  private Term primary(SqlParser.PrimaryContext node) {
    return switch (node) {
      case SqlParser.AtomContext atom -> atom(atom.value);
      case SqlParser.ReferenceContext reference ->
          term(new Term.Reference(List.of(Tokens.name(reference))), List.of(), node);
      case SqlParser.ParenthesizedContext inner -> {
        List<Term> values = expressions(inner.expressions());
        yield values.size() == 1 ? values.getFirst() : term(Operator.ROW, values, node);
      }
      case SqlParser.SubqueryContext inner ->
          term(
              subquery(
                  inner.query(), inner.EXISTS() == null ? new Term.ItsValue() : new Term.Exists()),
              List.of(),
              node);
      case SqlParser.CallContext call -> new CallBuilder(this).call(call);
      case SqlParser.PositionContext position -> {
        List<Term> operands = expressions(position.expressions());
        operands.addFirst(arithmetic(position.arithmetic()));
        yield call("locate", node.getStart(), operands);
      }
      case SqlParser.TrimContext trim ->
          call(
              trim.BOTH() != null ? "trim" : trim.LEADING() != null ? "ltrim" : "rtrim",
              node.getStart(),
              trim.expression().reversed().stream().map(this::expression).toList());
      case SqlParser.ArrayContext array ->
          typed(term(Operator.ARRAY, expressions(array.expressions()), node), array.nestedType());
      case SqlParser.MapContext map -> {
        List<Term> pairs = new ArrayList<>();
        map.entry()
            .forEach(entry -> entry.expression().forEach(each -> pairs.add(expression(each))));
        yield typed(term(Operator.MAP, pairs, node), map.nestedType());
      }
      case SqlParser.TypedTextContext typed -> typedText(typed);
      case SqlParser.CastContext cast ->
          term(
              new Term.Cast(TypeNames.type(cast.type()), cast.TRY_CAST() != null),
              List.of(expression(cast.expression())),
              node);
      case SqlParser.ExtractContext extract ->
          term(
              new Term.Extract(extract.IDENTIFIER().getText()),
              List.of(expression(extract.expression())),
              node);
      case SqlParser.IntervalContext interval ->
          term(
              new Term.Interval(interval.IDENTIFIER().getText()),
              List.of(operand(interval.operand())),
              node);
      case SqlParser.CaseContext choice -> choice(choice);
      case SqlParser.VariableReferenceContext reference ->
          term(new Term.Variable(Tokens.name(reference.variable().identifier())), List.of(), node);
      default -> throw unknown(node);
    };
  }

  /// A DECIMAL has the digits and places of its text.
  private Term typedText(SqlParser.TypedTextContext node) {
    Location location = Tokens.location(node);
    DataType type = TypeNames.named(node.IDENTIFIER().getText(), location);
    Token text = node.STRING().getSymbol();
    if (type.isDecimal()) {
      DataType written = location.blame(() -> Expressions.number(Tokens.string(text))).type();
      if (written.isFloatingPoint()) {
        throw location.error(
            ErrorCode.INVALID_VALUE, "A DECIMAL is written with up to 38 digits, and no exponent");
      }
      type =
          written.isWide() && !written.isDecimal()
              ? DataType.decimal(DataType.MAX_DECIMAL_DIGITS, 0)
              : Coercions.asDecimal(written);
    }
    return term(new Term.Cast(type, false), List.of(atom(text)), node);
  }

  private static Term typed(Term value, SqlParser.@Nullable NestedTypeContext type) {
    return type == null
        ? value
        : term(new Term.Cast(TypeNames.nested(type), false), List.of(value), type);
  }

  private Term choice(SqlParser.CaseContext node) {
    List<Term> operands = new ArrayList<>();
    node.expression().forEach(operand -> operands.add(expression(operand)));
    if (node.otherwise == null) {
      operands.add(term(new Term.Constant(Expression.Literal.NULL), List.of(), node));
    }
    return term(node.subject == null ? Operator.CASE : Operator.CASE_OF, operands, node);
  }

  private static Term chain(Operator operator, List<Term> operands) {
    Term first = operands.getFirst();
    return operands.size() == 1 ? first : Term.of(operator, operands, first.location());
  }

  private static Term not(Term term) {
    return Term.of(Operator.NOT, List.of(term), term.location());
  }

  private static Term call(String function, Token operator, List<Term> operands) {
    return Term.of(function(function, operator), operands, Tokens.location(operator));
  }

  private static Term.Form function(String name, Token operator) {
    return new Term.Call(new Name(name, null, Tokens.location(operator)));
  }

  private static Term term(Term.Form form, List<Term> operands, ParserRuleContext node) {
    return Term.of(form, operands, Tokens.location(node));
  }

  static IllegalStateException unknown(ParserRuleContext node) {
    return new IllegalStateException("The grammar has outgrown its builders: " + node.getText());
  }
}
