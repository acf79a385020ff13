package dev.sheaf.exec.expr;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expression.Mapping;
import dev.sheaf.exec.expr.Expression.Parameter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/// Resolves calls that take a lambda.
///
/// A lambda is closed as it is built. What its body uses from outside becomes an operand of the
/// [Mapping], so code that rewrites expressions never meets a parameter.
public final class Lambdas {
  /// A lambda whose `body` is called once, with an expression for each parameter.
  public record Lambda(int arity, Function<List<Expression>, Expression> body) {}

  private final List<Expression> sources;
  private final List<Expression> parameters = new ArrayList<>();

  private Lambdas(List<Expression> sources) {
    this.sources = sources;
    for (Expression source : sources) {
      for (Field part : source.type().fields()) {
        parameters.add(new Parameter(this, parameters.size(), part.type()));
      }
    }
  }

  /// A call of a lambda and the other arguments, wherever it stood among them.
  public static Expression call(String name, Lambda lambda, List<Expression> arguments) {
    LambdaForm form =
        LambdaForm.named(name.toLowerCase(Locale.ROOT))
            .orElseThrow(() -> Expressions.mismatch("%s does not take a lambda", name));
    Lambdas scope = new Lambdas(arguments.stream().map(each -> source(form, each)).toList());
    if (scope.parameters.size() != lambda.arity()
        || arguments.isEmpty()
        || (form.source() == TypeKind.MAP && arguments.size() > 1)) {
      throw Expressions.mismatch(
          "The lambda needs one parameter for each array, or two for a map: %s",
          form.declaration().usage());
    }
    return scope.expand(form, lambda.body().apply(List.copyOf(scope.parameters)));
  }

  private static Expression source(LambdaForm form, Expression argument) {
    DataType type = argument.type();
    if (type.kind() == TypeKind.NULL) {
      boolean isMap = form.source() == TypeKind.MAP;
      return Expressions.cast(argument, isMap ? DataType.map(type, type) : DataType.array(type));
    }
    if (type.kind() != form.source()) {
      throw Expressions.mismatch(
          "%s goes over %s values, not %s", form.functionName(), form.source(), type);
    }
    return argument;
  }

  private Expression expand(LambdaForm form, Expression body) {
    String name = form.functionName();
    Expression first = sources.getFirst();
    return switch (form) {
      case ARRAY_MAP -> toArray(body);
      case ARRAY_EXISTS -> toArray(Expressions.condition(body));
      case ANY_MATCH, ALL_MATCH, ARRAY_COUNT, ARRAY_FIRST_INDEX, ARRAY_LAST_INDEX ->
          Calls.call(name, toArray(Expressions.condition(body)));
      case ARRAY_FILTER, MAP_FILTER ->
          Calls.call(name, Expressions.repeatable(first), toArray(Expressions.condition(body)));
      case ARRAY_SORTBY -> Calls.call(name, Expressions.repeatable(first), toArray(body));
      case ARRAY_FIRST -> NestedExpressions.subscript(passing(body), Expressions.literal(1));
      case ARRAY_LAST -> NestedExpressions.subscript(passing(body), Expressions.literal(-1));
      case TRANSFORM_KEYS -> toMap(body, parameters.getLast());
      case TRANSFORM_VALUES -> toMap(parameters.getFirst(), body);
      case MAP_APPLY -> {
        if (body.type().kind() != TypeKind.STRUCT || body.type().fields().size() != 2) {
          throw Expressions.mismatch("The lambda of %s gives a pair: (key, value)", name);
        }
        yield toMap(half(body, 0), half(body, 1));
      }
    };
  }

  private Expression passing(Expression condition) {
    return expand(LambdaForm.ARRAY_FILTER, condition);
  }

  private static Expression half(Expression pair, int index) {
    return pair instanceof Call call && call.function().name().equals("row")
        ? call.arguments().get(index)
        : NestedExpressions.subscript(Expressions.repeatable(pair), Expressions.literal(index + 1));
  }

  private Mapping toArray(Expression element) {
    return mapping(DataType.array(element.type()), List.of(element));
  }

  private Mapping toMap(Expression key, Expression value) {
    return mapping(DataType.map(key.type(), value.type()), List.of(key, value));
  }

  private Mapping mapping(DataType type, List<Expression> bodies) {
    Map<Expression, Integer> captures = new LinkedHashMap<>();
    List<Expression> closed = bodies.stream().map(body -> close(body, true, captures)).toList();
    return new Mapping(sources, List.copyOf(captures.keySet()), closed, type);
  }

  /// Turns parameters and captures into columns. A part that is the same for all of a row's
  /// elements is captured whole, and so computed once, unless it is in a branch that perhaps none
  /// reaches.
  private Expression close(
      Expression node, boolean alwaysReached, Map<Expression, Integer> captures) {
    if (isParameter(node)) {
      return new Column(((Parameter) node).index(), node.type());
    }
    boolean whole =
        alwaysReached
            && node.anyMatch(Expression::isVariable)
            && !node.anyMatch(this::isParameter)
            && node.isDeterministic();
    if (whole || node.isVariable()) {
      captures.putIfAbsent(node, captures.size());
      return new Column(parameters.size() + requireNonNull(captures.get(node)), node.type());
    }
    List<Expression> children = new ArrayList<>();
    for (Expression child : node.children()) {
      boolean reached = alwaysReached && (children.isEmpty() || !node.isBranching());
      children.add(close(child, reached, captures));
    }
    return node.withChildren(children);
  }

  private boolean isParameter(Expression node) {
    return node instanceof Parameter parameter && parameter.lambda().equals(this);
  }
}
