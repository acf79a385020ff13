package dev.sheaf.exec.expr;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.function.Declaration;
import dev.sheaf.exec.function.FunctionLibrary;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
    return SpecialForm.named(key).isPresent()
        || LambdaForm.named(key).isPresent()
        || !FunctionLibrary.overloads(key).isEmpty();
  }

  /// Every name and alias.
  public static Set<String> names() {
    Set<String> names = new TreeSet<>();
    declarations().forEach(declaration -> names.addAll(declaration.names()));
    return names;
  }

  /// Every way to call a scalar function, topic by topic.
  public static List<Declaration> declarations() {
    List<Declaration> all = new ArrayList<>();
    for (SpecialForm form : SpecialForm.values()) {
      all.add(new Declaration("Special forms", form.names(), form.usage(), "", form.description()));
    }
    all.addAll(FunctionLibrary.declarations());
    Arrays.stream(LambdaForm.values()).forEach(form -> all.add(form.declaration()));
    return all;
  }

  public static Expression call(String name, Expression... arguments) {
    return call(name, List.of(arguments));
  }

  public static Expression call(String name, List<Expression> arguments) {
    String key = name.toLowerCase(Locale.ROOT);
    return SpecialForm.named(key)
        .map(form -> form.expand(key, arguments))
        .or(() -> NestedExpressions.call(key, arguments))
        .orElseGet(() -> resolve(key, arguments));
  }

  /// The operator `||`.
  public static Expression concatenate(Expression left, Expression right) {
    if (left.type().kind() == TypeKind.BOOLEAN || right.type().kind() == TypeKind.BOOLEAN) {
      throw Expressions.mismatch("|| joins strings; for conditions, write OR");
    }
    if (left.type().kind() == TypeKind.ARRAY || right.type().kind() == TypeKind.ARRAY) {
      return call("array_concat", left, right);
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
      Optional<LambdaForm> form = LambdaForm.named(name);
      if (form.isPresent()) {
        throw noOverload(name, arguments, List.of(form.get().declaration().usage()));
      }
      throw new SheafException(ErrorCode.NOT_FOUND, "There is no function named " + name);
    }
    Overload best =
        Collections.min(
            overloads.stream().map(function -> new Overload(function, arguments)).toList(),
            Comparator.comparingLong(Overload::cost));
    if (best.cost() >= Coercions.NEVER) {
      throw noOverload(name, arguments, overloads.stream().map(ScalarFunction::usage).toList());
    }
    return best.call();
  }

  static SheafException noOverload(String name, List<Expression> arguments, List<String> usages) {
    String types =
        arguments.stream().map(each -> each.type().toString()).collect(Collectors.joining(", "));
    return Expressions.mismatch(
        "There is no %s(%s); there is %s", name, types, String.join(" and ", usages));
  }
}
