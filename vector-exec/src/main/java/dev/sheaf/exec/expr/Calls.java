package dev.sheaf.exec.expr;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.function.FunctionLibrary;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Resolves calls of scalar functions, and the syntax that stands for them.
///
/// Operators that are plain calls: `&` is `bitand`, `|` is `bitor`, `^` is `bitxor`, `~` is
/// `bitnot`, `<<` is `bit_shift_left`, `>>` is `bit_shift_right`, and REGEXP is `regexp`. A unit
/// that SQL writes as a keyword, as in `timestampdiff(DAY, a, b)`, is passed as a string.
public final class Calls {
  private Calls() {}

  public static boolean exists(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    return SpecialForm.named(key).isPresent() || !FunctionLibrary.overloads(key).isEmpty();
  }

  /// Every name and alias.
  public static Set<String> names() {
    Set<String> names = new TreeSet<>(FunctionLibrary.names());
    Arrays.stream(SpecialForm.values()).forEach(form -> names.addAll(form.names()));
    return names;
  }

  public static Expression call(String name, Expression... arguments) {
    return call(name, List.of(arguments));
  }

  public static Expression call(String name, List<Expression> arguments) {
    String key = name.toLowerCase(Locale.ROOT);
    return SpecialForm.named(key)
        .map(form -> form.expand(key, arguments))
        .orElseGet(() -> resolve(key, arguments));
  }

  /// The operator `||`.
  public static Expression concatenate(Expression left, Expression right) {
    if (left.type().kind() == TypeKind.BOOLEAN || right.type().kind() == TypeKind.BOOLEAN) {
      throw Expressions.mismatch("|| joins strings; for conditions, write OR");
    }
    boolean chained = left instanceof Call call && call.function().name().equals("concat");
    List<Expression> parts = new ArrayList<>(chained ? left.children() : List.of(left));
    parts.add(right);
    return resolve("concat", parts);
  }

  /// LIKE, or with `ignoreCase` ILIKE. With no ESCAPE, the escape character is the backslash.
  public static Expression like(
      Expression value, Expression pattern, @Nullable Expression escape, boolean ignoreCase) {
    Expression standard = escape == null ? pattern : call("like_escape", pattern, escape);
    return call(ignoreCase ? "ilike" : "like", value, standard);
  }

  /// `time + INTERVAL amount unit`, which is also what `date_add` with an INTERVAL means.
  public static Expression addInterval(Expression time, Expression amount, String unit) {
    return call(DateUnit.compile(unit).plural() + "_add", time, amount);
  }

  public static Expression subtractInterval(Expression time, Expression amount, String unit) {
    return call(DateUnit.compile(unit).plural() + "_sub", time, amount);
  }

  /// `EXTRACT(field FROM time)`.
  public static Expression extract(String field, Expression time) {
    String function =
        switch (field.toLowerCase(Locale.ROOT)) {
          case "dow", "dayofweek" -> "dayofweek";
          case "doy", "dayofyear" -> "dayofyear";
          case "epoch" -> "unix_timestamp";
          case "week" -> "weekofyear";
          default -> DateUnit.compile(field).singular();
        };
    return call(function, time);
  }

  static Expression resolve(String name, List<Expression> arguments) {
    List<ScalarFunction> overloads = FunctionLibrary.overloads(name);
    if (overloads.isEmpty()) {
      throw new SheafException(ErrorCode.NOT_FOUND, "There is no function named " + name);
    }
    ScalarFunction best =
        Collections.min(overloads, Comparator.comparingLong(each -> cost(each, arguments)));
    if (cost(best, arguments) >= Coercions.NEVER) {
      throw noOverload(name, arguments, overloads.stream().map(ScalarFunction::usage).toList());
    }
    List<Expression> typed = new ArrayList<>();
    for (Expression argument : arguments) {
      typed.add(
          switch (best.signature().parameter(typed.size())) {
            case Signature.Any _ -> argument;
            case Signature.Common _ ->
                Expressions.convert(argument, Expressions.commonType(arguments));
            case Signature.Fixed(TypeKind kind) when kind == TypeKind.DECIMAL ->
                argument.type().kind() == TypeKind.NULL
                    ? Expressions.cast(argument, DataType.decimal(1, 0))
                    : Expressions.cast(argument, Coercions.asDecimal(argument.type()));
            case Signature.Fixed fixed -> Expressions.convert(argument, fixed.type());
          });
    }
    return new Call(best.forCallSite(), typed, resultType(best, typed));
  }

  static SheafException noOverload(String name, List<Expression> arguments, List<String> usages) {
    String types =
        arguments.stream().map(each -> each.type().toString()).collect(Collectors.joining(", "));
    return Expressions.mismatch(
        "There is no %s(%s); there is %s", name, types, String.join(" and ", usages));
  }

  private static long cost(ScalarFunction function, List<Expression> arguments) {
    Signature signature = function.signature();
    if (!signature.takes(arguments.size())) {
      return Coercions.NEVER;
    }
    long cost = 0;
    for (int i = 0; i < arguments.size(); i++) {
      cost +=
          switch (signature.parameter(i)) {
            case Signature.Any _ -> 0;
            case Signature.Fixed(TypeKind kind) -> Coercions.cost(arguments.get(i).type(), kind);
            case Signature.Common _ ->
                function.body().result().holds(Expressions.commonType(arguments))
                    ? 0
                    : Coercions.NEVER;
          };
    }
    return cost;
  }

  private static DataType resultType(ScalarFunction function, List<Expression> arguments) {
    if (!(function.signature().result() instanceof Signature.Fixed fixed)) {
      return Expressions.commonType(arguments);
    }
    if (fixed.kind() != TypeKind.DECIMAL) {
      return fixed.type();
    }
    DataType input = arguments.getFirst().type();
    if (!function.declaration().rounds()) {
      return input;
    }
    int scale = arguments.size() == 1 ? 0 : input.scale();
    if (arguments.size() > 1
        && arguments.get(1) instanceof Literal(Value.Int(long places), DataType _)) {
      scale = Math.clamp(places, 0, input.scale());
    }
    int digits = input.precision() - input.scale() + 1 + scale;
    return DataType.decimal(Math.min(digits, DataType.MAX_DECIMAL_DIGITS), scale);
  }
}
