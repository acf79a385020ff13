package dev.sheaf.planner.parse;

import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.window.Frame;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import dev.sheaf.planner.syntax.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Builds function calls, with all that may stand in and after their parentheses.
final class CallBuilder {
  private static final Set<String> TAKE_FROM = Set.of("substring", "substr", "mid", "trim");

  private final TermBuilder terms;

  CallBuilder(TermBuilder terms) {
    this.terms = terms;
  }

  Term call(SqlParser.CallContext node) {
    Name name = Tokens.name(node.getStart());
    SqlParser.ArgumentsContext arguments = node.arguments();
    if (arguments.star != null && !name.is("count")) {
      throw SyntaxErrors.at(Tokens.location(arguments.star), "only count takes *");
    }
    List<Term> operands = new ArrayList<>();
    SqlParser.NullTreatmentContext nulls = node.nullTreatment();
    for (SqlParser.ArgumentContext argument : arguments.argument()) {
      operands.add(argument(argument));
      nulls = once(nulls, argument.nullTreatment());
    }
    addKeywordArguments(name, arguments, operands);
    SqlParser.OrderByContext order = arguments.orderBy();
    SqlParser.ExpressionContext filter = null;
    for (SqlParser.CallOptionContext option : node.callOption()) {
      order = once(order, option.orderBy());
      filter = once(filter, option.expression());
    }
    Window over = null;
    if (node.OVER() != null) {
      over =
          node.windowName == null
              ? window(node.window())
              : new Window(Tokens.name(node.windowName), List.of(), List.of(), null);
    }
    Term.CallOptions options =
        new Term.CallOptions(
            arguments.DISTINCT() != null,
            terms.order(order),
            order != null && arguments.orderBy() == null,
            arguments.STRING() == null ? null : terms.atom(arguments.STRING().getSymbol()),
            filter == null ? null : terms.expression(filter),
            nulls != null && nulls.IGNORE() != null,
            over);
    return Term.of(new Term.Call(name, options), operands, name.location());
  }

  private static <T extends ParserRuleContext> @Nullable T once(
      @Nullable T earlier, @Nullable T next) {
    if (earlier != null && next != null) {
      throw SyntaxErrors.at(Tokens.location(next), "the call already has such a clause");
    }
    return next == null ? earlier : next;
  }

  private Term argument(SqlParser.ArgumentContext node) {
    Term value = terms.expression(node.expression());
    if (node.LAMBDA() == null) {
      return value;
    }
    List<Name> parameters =
        node.names() == null ? List.of(Tokens.name(node.identifier())) : Tokens.names(node.names());
    return Term.of(new Term.Lambda(parameters), List.of(value), Tokens.location(node));
  }

  /// `SUBSTRING(text FROM start FOR length)` and `TRIM(characters FROM text)`.
  private void addKeywordArguments(
      Name name, SqlParser.ArgumentsContext node, List<Term> operands) {
    if (node.from == null && node.length == null) {
      return;
    }
    if (!TAKE_FROM.contains(Names.key(name.text()))
        || operands.size() != 1
        || (name.is("trim") && node.length != null)) {
      throw SyntaxErrors.at(name.location(), "FROM and FOR do not fit this call of " + name.text());
    }
    operands.add(
        name.is("trim") ? 0 : 1,
        node.from == null
            ? Term.constant(Expressions.literal(1), name.location())
            : terms.expression(node.from));
    if (node.length != null) {
      operands.add(terms.expression(node.length));
    }
  }

  Window window(SqlParser.WindowContext node) {
    return new Window(
        node.base == null ? null : Tokens.name(node.base),
        terms.expressions(node.expressions()),
        terms.order(node.orderBy()),
        node.frame() == null ? null : frame(node.frame()));
  }

  private Window.Frame frame(SqlParser.FrameContext node) {
    return new Window.Frame(
        Frame.Unit.valueOf(node.unit.getText().toUpperCase(Locale.ROOT)),
        bound(node.frameBound(0)),
        node.BETWEEN() == null
            ? new Window.Bound(Window.Side.CURRENT_ROW, null)
            : bound(node.frameBound(1)),
        Tokens.location(node));
  }

  private Window.Bound bound(SqlParser.FrameBoundContext node) {
    if (node.side == null) {
      return new Window.Bound(Window.Side.CURRENT_ROW, null);
    }
    return new Window.Bound(
        node.PRECEDING() == null ? Window.Side.FOLLOWING : Window.Side.PRECEDING,
        node.arithmetic() == null ? null : terms.arithmetic(node.arithmetic()));
  }
}
