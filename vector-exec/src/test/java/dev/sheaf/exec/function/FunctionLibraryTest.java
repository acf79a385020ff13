package dev.sheaf.exec.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.value.TypeRange;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionLibraryTest {
  private static final List<String> TEXTS =
      List.of("", "day", "%", "ё_\\", "(a", "0A", "%Y %j %U %D", "a string too long for a view");
  private static final List<String> WORDS =
      Stream.concat(TEXTS.stream(), Stream.of("hex", "1", "YQ==", "10:00:00")).toList();
  private static final List<String> DOCUMENTS = List.of("null", "1.5", "[]", "{\"a\": [1, \"ё\"]}");

  /// What the arguments of these names must be for the function to do its work.
  private static final Map<String, List<String>> FITTING_TEXTS =
      Map.of(
          "unit", List.of("day", "month", "week"),
          "boundary", List.of("floor", "ceil"),
          "weekday", List.of("Mo", "Sunday"),
          "zone", List.of("-09:00", "Europe/Paris"),
          "part", List.of("host", "query", "ё"),
          "url", List.of("http://a@www.b.co.uk:1/?c=d#e", "//[", "a://.@:?&=", "."),
          "address", List.of("10.0.0.1", "::1"),
          "range", List.of("10.0.0.0/8", "::/0"),
          "json", DOCUMENTS,
          "path", List.of("$", "a[1]", "$.*", "$[last]"));

  private static final List<Double> REALS =
      List.of(0.0, -0.5, 2.5, 1e308, -1e-320, Double.NaN, Double.NEGATIVE_INFINITY);

  private final SplittableRandom random = new SplittableRandom(1);
  private final ConstantFolder folder =
      new ConstantFolder(StatementTime.now(ZoneOffset.ofHours(-9)));

  static Stream<ScalarFunction> functions() {
    return FunctionLibrary.byTopic().values().stream()
        .flatMap(List::stream)
        .filter(
            function ->
                function.signature().result() instanceof Signature.Nested
                    || isFlat(function.signature().result()))
        .filter(
            function ->
                function.signature().parameters().stream().allMatch(FunctionLibraryTest::isFlat));
  }

  /// Nested values and sketches have tests of their own.
  private static boolean isFlat(Signature.Slot slot) {
    return switch (slot) {
      case Signature.Fixed(TypeKind kind) ->
          !Set.of(TypeKind.MAP, TypeKind.STRUCT, TypeKind.HLL, TypeKind.BITMAP).contains(kind);
      case Signature.Nested _ -> false;
      case Signature.Variable _, Signature.Any _ -> true;
    };
  }

  /// Whatever it is given, a function keeps the promises of its declaration or fails cleanly.
  @ParameterizedTest
  @MethodSource("functions")
  void keepsItsDeclaration(ScalarFunction function) {
    int results = 0;
    for (int attempt = 0; attempt < (results == 0 ? 3000 : 60); attempt++) {
      List<Expression> arguments = new ArrayList<>();
      List<String> names = function.body().argumentNames();
      for (Signature.Slot slot : function.signature().parameters()) {
        String name = arguments.size() < names.size() ? names.get(arguments.size()) : "";
        arguments.add(argument(typeOf(slot, function), name));
      }
      try {
        Expression call = Calls.call(function.name(), arguments);
        Value result = folder.evaluate(call);
        checkRange(function, call, result);
        checkOrder(function, call, result);
        results++;
      } catch (SheafException e) {
        assertThat(e.code())
            .as(e.getMessage())
            .isIn(
                ErrorCode.INVALID_VALUE,
                ErrorCode.NUMERIC_OVERFLOW,
                ErrorCode.LIMIT_EXCEEDED,
                ErrorCode.NOT_SUPPORTED);
      }
    }
    assertThat(results).as(function.usage()).isPositive();
  }

  private static void checkRange(ScalarFunction function, Expression call, Value result) {
    long[] range = function.declaration().range();
    if (range.length > 0 && !result.isNull()) {
      assertThat(result.asLong()).isBetween(range[0], range[1]);
    }
    // Storing a value checks its range and its UTF-8.
    Expression stored =
        Expressions.assign(
            new Expression.Literal(result, call.type()), new Field("c", call.type(), true));
    assertThatCode(() -> new ConstantFolder(StatementTime.EPOCH).evaluate(stored))
        .as("%s", call)
        .doesNotThrowAnyException();
  }

  private void checkOrder(ScalarFunction function, Expression call, Value result) {
    int position = function.declaration().risesWith();
    if (position >= 0) {
      List<Expression> arguments = new ArrayList<>(call.children());
      Expression.Literal other = argument(arguments.get(position).type());
      int order =
          Integer.signum(other.value().compareTo(folder.evaluate(arguments.set(position, other))));
      assertThat(
              order
                  * Integer.signum(folder.evaluate(call.withChildren(arguments)).compareTo(result)))
          .as("%s", call)
          .isNotNegative();
    }
  }

  private static DataType typeOf(Signature.Slot slot, ScalarFunction function) {
    if (slot instanceof Signature.Fixed fixed && fixed.kind() != TypeKind.DECIMAL) {
      return fixed.type();
    }
    return switch (function.body() instanceof RowFunction body ? body.result() : Form.TEXT) {
      case LONG -> DataType.BIGINT;
      case WIDE -> DataType.decimal(20, 3);
      case REAL -> DataType.DOUBLE;
      case TEXT, ELEMENT -> DataType.VARCHAR;
    };
  }

  private Expression.Literal argument(DataType type, String name) {
    if (type.isText() && random.nextInt(4) > 0) {
      List<String> fitting =
          FITTING_TEXTS.get(name.equals("from") || name.equals("to") ? "zone" : name);
      return new Expression.Literal(Value.of(oneOf(fitting != null ? fitting : WORDS)), type);
    }
    return argument(type);
  }

  private Expression.Literal argument(DataType type) {
    if (type.kind() == TypeKind.JSON) {
      return new Expression.Literal(ValueText.parse(oneOf(DOCUMENTS), type), type);
    }
    Value value =
        switch (type.physical()) {
          case BYTES -> Value.of(oneOf(TEXTS));
          case REAL -> Value.of(oneOf(REALS));
          case INTEGER -> {
            TypeRange range = TypeRange.of(type);
            yield Value.of(
                switch (random.nextInt(5)) {
                  case 0 -> range.min();
                  case 1 -> range.max();
                  case 2 -> random.nextLong(range.min(), range.max());
                  default -> Math.max(range.min(), random.nextInt(-3, 9));
                });
          }
        };
    return new Expression.Literal(value, type);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
