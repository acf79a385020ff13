package dev.sheaf.exec.expr;

import dev.sheaf.exec.expr.Expression.And;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Assignment;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Case;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Coalesce;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Comparison;
import dev.sheaf.exec.expr.Expression.In;
import dev.sheaf.exec.expr.Expression.IsNull;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.Not;
import dev.sheaf.exec.expr.Expression.Or;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Writes an expression as SQL, with only the parentheses that it needs.
final class SqlPrinter {
  private enum Precedence {
    OR,
    AND,
    NOT,
    COMPARISON,
    SUM,
    PRODUCT,
    ATOM
  }

  private final IntFunction<String> columnNames;

  /// How many parameters the enclosing lambdas have.
  private final int parameters;

  SqlPrinter(IntFunction<String> columnNames) {
    this(columnNames, 0);
  }

  private SqlPrinter(IntFunction<String> columnNames, int parameters) {
    this.parameters = parameters;
    this.columnNames = columnNames;
  }

  String print(Expression expression) {
    return switch (expression) {
      case Column column -> columnNames.apply(column.index());
      case Literal(Value value, DataType type) -> ValueText.toSql(value, type);
      case Call call when isInfix(call) ->
          infix(call, call.function().name().toUpperCase(Locale.ROOT));
      case Call call -> call.function().name() + list(call.arguments());
      case Arithmetic arithmetic -> {
        Expression left = arithmetic.left();
        boolean chained = precedence(left) == precedence(arithmetic);
        yield String.join(
            " ",
            chained ? print(left) : operand(left, arithmetic),
            arithmetic.operator().symbol(),
            operand(arithmetic.right(), arithmetic));
      }
      case Comparison comparison -> infix(comparison, comparison.operator().symbol());
      case Cast(Expression input, DataType type, boolean orNull) -> cast(input, type, orNull);
      case Assignment(Expression input, Field column) ->
          input.type().equals(column.type()) ? print(input) : cast(input, column.type(), false);
      case Coalesce coalesce -> "coalesce" + list(coalesce.operands());
      case And and -> infix(and, "AND");
      case Or or -> infix(or, "OR");
      case IsNull test -> operand(test.operand(), test) + " IS NULL";
      case In in -> operand(in.value(), in) + " IN " + list(in.candidates());
      case Not(IsNull test) -> operand(test.operand(), test) + " IS NOT NULL";
      case Not(In in) -> operand(in.value(), in) + " NOT IN " + list(in.candidates());
      case Not not -> "NOT " + operand(not.operand(), not);
      case Case choice -> {
        StringBuilder text = new StringBuilder("CASE");
        for (When branch : choice.branches()) {
          text.append(" WHEN ").append(print(branch.condition()));
          text.append(" THEN ").append(print(branch.result()));
        }
        yield text.append(" ELSE ").append(print(choice.otherwise())).append(" END").toString();
      }
      case Expression.Outer outer -> "outer#" + outer.index();
      case Expression.Parameter parameter -> "x" + (parameter.index() + 1);
      case Expression.Mapping mapping -> lambda(mapping);
    };
  }

  private String lambda(Expression.Mapping mapping) {
    int arity = mapping.sources().stream().mapToInt(each -> each.type().fields().size()).sum();
    IntFunction<String> names =
        index ->
            index < arity
                ? "x" + (parameters + index + 1)
                : operand(mapping.captures().get(index - arity), Precedence.PRODUCT);
    SqlPrinter inner = new SqlPrinter(names, parameters + arity);
    List<Expression> bodies = mapping.bodies();
    return "%s((%s) -> %s, %s)"
        .formatted(
            bodies.size() == 1 ? "array_map" : "map_apply",
            IntStream.range(0, arity).mapToObj(names).collect(Collectors.joining(", ")),
            bodies.size() == 1 ? inner.print(bodies.getFirst()) : inner.list(bodies),
            mapping.sources().stream().map(this::print).collect(Collectors.joining(", ")));
  }

  private String cast(Expression input, DataType type, boolean orNull) {
    return (orNull ? "TRY_CAST(" : "CAST(") + print(input) + " AS " + type + ")";
  }

  private String infix(Expression parent, String operator) {
    return parent.children().stream()
        .map(child -> operand(child, parent))
        .collect(Collectors.joining(" " + operator + " "));
  }

  private String list(List<Expression> items) {
    return items.stream().map(this::print).collect(Collectors.joining(", ", "(", ")"));
  }

  private String operand(Expression child, Expression parent) {
    return operand(child, precedence(parent));
  }

  private String operand(Expression child, Precedence around) {
    boolean bindsTighter = precedence(child).compareTo(around) > 0;
    return bindsTighter ? print(child) : "(" + print(child) + ")";
  }

  private static boolean isInfix(Call call) {
    return Set.of("like", "ilike", "regexp").contains(call.function().name());
  }

  private static Precedence precedence(Expression expression) {
    return switch (expression) {
      case Or _ -> Precedence.OR;
      case And _ -> Precedence.AND;
      case Not _ -> Precedence.NOT;
      case Comparison _, In _, IsNull _ -> Precedence.COMPARISON;
      case Call call -> isInfix(call) ? Precedence.COMPARISON : Precedence.ATOM;
      case Arithmetic arithmetic ->
          switch (arithmetic.operator()) {
            case ADD, SUBTRACT -> Precedence.SUM;
            case MULTIPLY, DIVIDE, INTEGER_DIVIDE, MODULO -> Precedence.PRODUCT;
          };
      case Column _, Literal _, Cast _, Assignment _, Coalesce _, Case _ -> Precedence.ATOM;
      case Expression.Outer _, Expression.Parameter _, Expression.Mapping _ -> Precedence.ATOM;
    };
  }
}
