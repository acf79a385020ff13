package dev.sheaf.exec.eval;

import dev.sheaf.exec.eval.FunctionNode.Traits;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Arithmetic;
import dev.sheaf.exec.expr.Expression.Assignment;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.function.BatchFunction;
import dev.sheaf.exec.function.Casts;
import dev.sheaf.exec.function.Operators;
import dev.sheaf.exec.function.RowFunction;
import dev.sheaf.exec.function.Scalar;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.exec.vector.Workspace;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Picks the [Computation] for calls, arithmetic and casts.
final class FunctionCompiler {
  private final Scope scope;
  private final Workspace workspace;

  FunctionCompiler(Scope scope) {
    this.scope = scope;
    this.workspace = scope.workspace();
  }

  Node call(Call call) {
    return switch (call.function().body()) {
      case RowFunction body -> call(withElements(call), body);
      case BatchFunction _ -> new NestedCompiler(scope).packed(call);
    };
  }

  private Node call(Call call, RowFunction body) {
    Scalar declaration = call.function().declaration();
    long[] range = declaration.range();
    Traits traits =
        new Traits(
            declaration.strict(),
            call.function().isVolatile(),
            monotonicOver(call),
            range.length > 0
                ? new Interval(range[0], range[1])
                : call.type().kind() == TypeKind.BOOLEAN ? new Interval(0, 1) : null);
    Supplier<Computation> loops = () -> loop(call, body, traits.strict());
    if (roundsToItsScale(call)) {
      DataType from = call.arguments().getFirst().type();
      return node(
          call,
          traits,
          () -> Rescaling.between(from, call.type(), declaration.rounds(), loops, workspace));
    }
    return node(call, traits, loops);
  }

  private static boolean roundsToItsScale(Call call) {
    return call.function().declaration().rounds() != RoundingMode.UNNECESSARY
        && (call.arguments().size() == 1
            || (call.arguments().getLast() instanceof Expression.Literal(Value.Int(long places), _)
                && places == call.type().scale()));
  }

  /// An argument that is taken as an element comes as a struct of one field, which is never NULL.
  private static Call withElements(Call call) {
    List<Expression> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      boolean isElement = call.function().body().takesElement(arguments.size());
      arguments.add(isElement ? Calls.call("row", argument) : argument);
    }
    return new Call(call.function(), arguments, call.type());
  }

  Node arithmetic(Arithmetic arithmetic) {
    Supplier<Computation> computations =
        switch (arithmetic.operator()) {
          case ADD, SUBTRACT, MULTIPLY, DIVIDE -> {
            if (arithmetic.type().isFloatingPoint()) {
              yield () -> new RealArithmetic(arithmetic.operator(), workspace);
            }
            yield arithmetic.operator() == ArithmeticOperator.DIVIDE
                ? () -> checked(arithmetic)
                : () -> new ExactArithmetic(arithmetic, () -> checked(arithmetic), workspace);
          }
          case INTEGER_DIVIDE, MODULO -> () -> checked(arithmetic);
        };
    return node(arithmetic, Traits.PLAIN, computations);
  }

  Node cast(Cast cast) {
    if (Coercions.keepsValue(cast.input().type(), cast.type())) {
      return scope.node(cast.input());
    }
    return conversion(cast, cast.input());
  }

  /// Does not check for NULL.
  Node assign(Assignment assignment) {
    Expression input = assignment.input();
    DataType type = assignment.type();
    boolean opaque = input.type().equals(type) && !type.isNested() && !type.isComparable();

    return opaque ? scope.node(input) : conversion(assignment, input);
  }

  /// -1, 0 or 1.
  Node compareDecimals(Expression left, Expression right) {
    Expression order = new Arithmetic(ArithmeticOperator.SUBTRACT, left, right, DataType.TINYINT);
    return node(order, Traits.PLAIN, () -> loop(order, Operators.COMPARE_DECIMALS, true));
  }

  private Node conversion(Expression conversion, Expression input) {
    DataType from = input.type();
    DataType to = conversion.type();
    if (from.kind() == TypeKind.NULL) {
      return scope.node(new Expression.Literal(Value.NULL, to));
    }
    if (from.isNested() && to.isNested()) {
      return byParts(conversion, input);
    }
    Supplier<Computation> checked = () -> loop(conversion, Casts.between(from, to), true);
    if (from.isText() && to.isText()) {
      return node(conversion, Traits.PLAIN, () -> new TextCheck(to, checked));
    }
    // Kernels already work out bounds, at less cost.
    TypeRange monotonicOver = Coercions.isExact(from) ? null : monotonicOver(conversion);
    return node(
        conversion,
        new Traits(true, false, monotonicOver, null),
        () -> IntegerCast.between(from, to, checked, workspace));
  }

  private Node byParts(Expression conversion, Expression input) {
    DataType to = conversion.type();
    if (input.type().equals(to) && !to.contains(DataType::isText)) {
      return scope.node(input);
    }
    boolean orNull = conversion instanceof Cast cast && cast.orNull();
    return new NestedCompiler(scope).mapping(NestedCompiler.byParts(conversion, input), orNull);
  }

  private Computation checked(Arithmetic arithmetic) {
    DataType left = arithmetic.left().type();
    DataType right = arithmetic.right().type();
    if (arithmetic.type().kind() == TypeKind.LARGEINT) {
      return loop(arithmetic, onLargeIntegers(arithmetic.operator()), true);
    }
    boolean exact = left.isDecimal() || right.isDecimal();
    boolean real = left.isFloatingPoint();
    RowFunction function =
        switch (arithmetic.operator()) {
          case ADD -> exact ? Operators.ADD_DECIMALS : Operators.ADD_INTEGERS;
          case SUBTRACT -> exact ? Operators.SUBTRACT_DECIMALS : Operators.SUBTRACT_INTEGERS;
          case MULTIPLY -> exact ? Operators.MULTIPLY_DECIMALS : Operators.MULTIPLY_INTEGERS;
          case DIVIDE -> Operators.DIVIDE_DECIMALS;
          case INTEGER_DIVIDE ->
              exact
                  ? Operators.QUOTIENT_OF_DECIMALS
                  : real ? Operators.QUOTIENT_OF_REALS : Operators.QUOTIENT_OF_INTEGERS;
          case MODULO ->
              exact
                  ? Operators.REMAINDER_OF_DECIMALS
                  : real ? Operators.REMAINDER_OF_REALS : Operators.REMAINDER_OF_INTEGERS;
        };
    return loop(arithmetic, function, true);
  }

  private static RowFunction onLargeIntegers(ArithmeticOperator operator) {
    return switch (operator) {
      case ADD -> Operators.ADD_LARGE;
      case SUBTRACT -> Operators.SUBTRACT_LARGE;
      case MULTIPLY -> Operators.MULTIPLY_LARGE;
      case DIVIDE, INTEGER_DIVIDE -> Operators.QUOTIENT_OF_LARGE;
      case MODULO -> Operators.REMAINDER_OF_DECIMALS;
    };
  }

  private @Nullable TypeRange monotonicOver(Expression expression) {
    return Monotonicity.input(expression, scope.time())
        .map(input -> TypeRange.of(input.type()))
        .orElse(null);
  }

  private Node node(Expression expression, Traits traits, Supplier<Computation> computations) {
    return new FunctionNode(scope, expression.children(), expression.type(), traits, computations);
  }

  private Computation loop(Expression expression, RowFunction function, boolean strict) {
    List<DataType> types = expression.children().stream().map(Expression::type).toList();
    RowComputation.Errors errors =
        expression instanceof Cast cast && cast.orNull()
            ? _ -> Optional.empty()
            : arguments -> Optional.of(RowErrors.of(expression, arguments.get()));
    return new RowComputation(function, types, expression.type(), strict, errors, scope);
  }
}
