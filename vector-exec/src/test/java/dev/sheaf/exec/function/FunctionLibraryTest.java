package dev.sheaf.exec.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.SpecialForm;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.value.TypeRange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionLibraryTest {
  private static final Path MANUAL = Path.of(System.getProperty("sheaf.root"), "docs/functions.md");
  private static final String MARKER =
      "<!-- The rest is generated from the declarations: run the tests with -Dsheaf.rewrite=true. -->\n";

  private static final List<String> TEXTS =
      List.of("", "day", "%", "ё_\\", "(a", "0A", "%Y %j %U %D", "a string too long for a view");
  private static final List<Double> REALS =
      List.of(0.0, -0.5, 2.5, 1e308, -1e-320, Double.NaN, Double.NEGATIVE_INFINITY);

  private final SplittableRandom random = new SplittableRandom(1);
  private final ConstantFolder folder =
      new ConstantFolder(StatementTime.now(ZoneOffset.ofHours(-9)));

  static Stream<ScalarFunction> functions() {
    return FunctionLibrary.byTopic().values().stream().flatMap(List::stream);
  }

  @Test
  void theManualIsCurrent() throws IOException {
    String manual = Files.readString(MANUAL);
    String current = manual.substring(0, manual.indexOf(MARKER)) + MARKER + tables();
    if (Boolean.getBoolean("sheaf.rewrite")) {
      Files.writeString(MANUAL, current);
    }
    assertThat(MANUAL).content(StandardCharsets.UTF_8).isEqualTo(current);
  }

  /// Whatever it is given, a function keeps the promises of its declaration or fails cleanly.
  @ParameterizedTest
  @MethodSource("functions")
  void keepsItsDeclaration(ScalarFunction function) {
    int results = 0;
    for (int attempt = 0; attempt < 150; attempt++) {
      List<Expression> arguments = new ArrayList<>();
      function
          .signature()
          .parameters()
          .forEach(slot -> arguments.add(argument(typeOf(slot, function))));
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
    assertThat(results).isPositive();
  }

  private static void checkRange(ScalarFunction function, Expression call, Value result) {
    long[] range = function.declaration().range();
    if (range.length > 0) {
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
    return switch (function.body().result()) {
      case LONG -> DataType.BIGINT;
      case WIDE -> DataType.decimal(20, 3);
      case REAL -> DataType.DOUBLE;
      case TEXT, ELEMENT -> DataType.VARCHAR;
    };
  }

  private Expression.Literal argument(DataType type) {
    Value value =
        switch (type.physical()) {
          case BYTES -> Value.of(TEXTS.get(random.nextInt(TEXTS.size())));
          case REAL -> Value.of(REALS.get(random.nextInt(REALS.size())));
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

  private static String tables() {
    StringBuilder text = new StringBuilder(heading("Conditions and shorthands"));
    for (SpecialForm form : SpecialForm.values()) {
      text.append(row(List.of("`" + form.usage() + "`"), form.description(), form.names()));
    }
    FunctionLibrary.byTopic()
        .forEach(
            (topic, functions) -> {
              text.append(heading(topic));
              functions.stream()
                  .map(ScalarFunction::name)
                  .distinct()
                  .forEach(name -> text.append(row(FunctionLibrary.overloads(name))));
            });
    return text.toString();
  }

  private static String heading(String topic) {
    return "\n## " + topic + "\n\n| Function | Result |\n|---|---|\n";
  }

  private static String row(List<ScalarFunction> overloads) {
    List<Scalar> declarations = overloads.stream().map(ScalarFunction::declaration).toList();
    String description =
        declarations.stream().map(Scalar::doc).distinct().collect(Collectors.joining(" ")).strip();
    assertThat(description).as("the description of %s", overloads).isNotEmpty();
    return row(
        overloads.stream()
            .map(each -> "`" + each.usage() + "` → " + Signature.spell(each.signature().result()))
            .distinct()
            .toList(),
        description,
        declarations.stream().flatMap(each -> Arrays.stream(each.name())).distinct().toList());
  }

  private static String row(List<String> usages, String description, List<String> names) {
    String aliases = names.stream().skip(1).collect(Collectors.joining("`, `", " Also `", "`."));
    return "| %s | %s%s |\n"
        .formatted(
            String.join("<br>", usages),
            description.replace("|", "\\|"),
            names.size() > 1 ? aliases : "");
  }
}
