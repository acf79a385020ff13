package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Computes what does not depend on the row, by the same code that computes rows.
public final class ConstantFolder {
  private final StatementTime time;

  public ConstantFolder(StatementTime time) {
    this.time = time;
  }

  /// Whether the expression has one value throughout a statement.
  public static boolean isConstant(Expression expression) {
    return !expression.anyMatch(Expression::isVariable) && expression.isDeterministic();
  }

  /// The value of an expression that reads no column.
  public Value evaluate(Expression expression) {
    if (expression instanceof Literal literal) {
      return literal.value();
    }
    try (Calculator calculator = new Calculator(expression, time)) {
      return calculator.value();
    }
  }

  /// Replaces constant parts with literals, and drops the branches that those rule out. A constant
  /// that fails is an error at once, unless it is in a branch that perhaps no row reaches.
  public Expression fold(Expression expression) {
    return fold(expression, true);
  }

  private Expression fold(Expression expression, boolean alwaysReached) {
    if (isConstant(expression)) {
      Supplier<Expression> literal = () -> new Literal(evaluate(expression), expression.type());
      return alwaysReached ? literal.get() : Speculation.attempt(literal).orElse(expression);
    }
    boolean branches = expression.isBranching();
    List<Expression> children = new ArrayList<>();
    for (Expression child : expression.children()) {
      children.add(fold(child, alwaysReached && (children.isEmpty() || !branches)));
    }
    Expression folded = prune(expression.withChildren(children));
    if (folded instanceof Expression.Mapping mapping) {
      List<Expression> bodies = mapping.bodies().stream().map(body -> fold(body, false)).toList();
      folded =
          new Expression.Mapping(mapping.sources(), mapping.captures(), bodies, mapping.type());
    }
    return isConstant(folded) ? fold(folded, alwaysReached) : folded;
  }

  private static Expression prune(Expression expression) {
    return switch (expression) {
      case And(List<Expression> operands) ->
          operands.contains(Literal.FALSE) ? Literal.FALSE : Expressions.and(operands);
      case Or(List<Expression> operands) ->
          operands.contains(Literal.TRUE)
              ? Literal.TRUE
              : Expressions.or(
                  operands.stream().filter(each -> !each.equals(Literal.FALSE)).toList());
      case Case choice -> pruneBranches(choice);
      default -> expression;
    };
  }

  private static Expression pruneBranches(Case choice) {
    List<When> possible = new ArrayList<>();
    Expression otherwise = choice.otherwise();
    for (When branch : choice.branches()) {
      if (branch.condition().equals(Literal.TRUE)) {
        otherwise = branch.result();
        break;
      }
      if (!(branch.condition() instanceof Literal)) {
        possible.add(branch);
      }
    }
    return possible.isEmpty() ? otherwise : new Case(possible, otherwise, choice.type());
  }
}
