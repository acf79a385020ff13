package dev.sheaf.exec.expr;

import com.google.common.collect.ImmutableList;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.function.DateFormat;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// What is written as a function call, but stands for another expression.
public enum SpecialForm {
  IF("condition, a, b", "`a` where the condition is true, and `b` elsewhere."),
  IFNULL("a, b", "`a`, or `b` where `a` is NULL.", "nvl"),
  NULLIF("a, b", "NULL where `a` equals `b`, and `a` elsewhere."),
  COALESCE("a, ...", "The first argument that is not NULL."),
  ISNULL("a", "`a IS NULL`."),
  ISNOTNULL("a", "`a IS NOT NULL`."),
  NVL2("a, b, c", "`b` where `a` is not NULL, and `c` elsewhere."),
  TYPEOF("a", "The name of the argument's type."),
  NAMED_STRUCT("name, value, ...", "A struct of the values, whose fields have the literal names."),
  POSITIVE("a", "`+a`."),
  MOD("a, b", "`a % b`.", "fmod"),
  NEGATIVE("a", "`-a`."),
  DATE("time", "The date of a time: `CAST(time AS DATE)`.", "to_date"),
  TIMESTAMP("time", "`CAST(time AS DATETIME)`."),
  DATE_PART("field, time", "`EXTRACT(field FROM time)`, with the field in quotes."),
  DATE_TRUNC("time, unit", "`date_trunc(unit, time)`."),
  STR_TO_DATE(
      "text, format",
      "The same as below, but a DATE if the format is a literal with no time of day.");

  private static final Map<String, SpecialForm> BY_NAME = new HashMap<>();

  static {
    for (SpecialForm form : values()) {
      form.names().forEach(name -> BY_NAME.put(name, form));
    }
  }

  private final String parameters;
  private final String description;
  private final ImmutableList<String> aliases;

  SpecialForm(String parameters, String description, String... aliases) {
    this.parameters = parameters;
    this.description = description;
    this.aliases = ImmutableList.copyOf(aliases);
  }

  static Optional<SpecialForm> named(String lowerCaseName) {
    return Optional.ofNullable(BY_NAME.get(lowerCaseName));
  }

  /// The name, then the aliases.
  public List<String> names() {
    return Stream.concat(Stream.of(name().toLowerCase(Locale.ROOT)), aliases.stream()).toList();
  }

  public String usage() {
    return names().getFirst() + "(" + parameters + ")";
  }

  public String description() {
    return description;
  }

  Expression expand(String name, List<Expression> arguments) {
    long expected = parameters.chars().filter(character -> character == ',').count() + 1;
    if (parameters.endsWith("...") ? arguments.isEmpty() : arguments.size() != expected) {
      throw Calls.noOverload(name, arguments, List.of(usage()));
    }
    Expression first = arguments.getFirst();
    Expression last = arguments.getLast();
    return switch (this) {
      case IF -> Expressions.caseWhen(List.of(new When(first, arguments.get(1))), last);
      case IFNULL, COALESCE -> Expressions.coalesce(arguments);
      case NULLIF -> Expressions.caseOf(first, List.of(new When(last, Literal.NULL)), first);
      case ISNULL -> Expressions.isNull(first);
      case ISNOTNULL -> Expressions.not(Expressions.isNull(first));
      case NVL2 ->
          Expressions.caseWhen(
              List.of(new When(Expressions.isNull(first), last)), arguments.get(1));
      case TYPEOF -> Expressions.literal(first.type().toString().toLowerCase(Locale.ROOT));
      case NAMED_STRUCT -> NestedExpressions.namedStruct(arguments);
      case POSITIVE -> Expressions.asNumber(first, "+");
      case TIMESTAMP -> Expressions.cast(first, DataType.DATETIME);
      case DATE_PART -> {
        if (!(first instanceof Literal(Value.Bytes field, DataType _))) {
          throw Calls.noOverload(name, arguments, List.of(usage()));
        }
        yield Calls.extract(field.text(), last);
      }
      case MOD -> Expressions.arithmetic(ArithmeticOperator.MODULO, first, last);
      case NEGATIVE -> Expressions.negate(first);
      case DATE -> Expressions.cast(first, DataType.DATE);
      case STR_TO_DATE -> {
        Expression time = Calls.resolve(name, arguments);
        boolean dateOnly =
            last instanceof Literal(Value.Bytes format, DataType _)
                && !DateFormat.compile(format.text()).hasTimeOfDay();
        yield dateOnly ? Expressions.cast(time, DataType.DATE) : time;
      }
      case DATE_TRUNC ->
          isUnit(last) || !first.type().isText() ? truncate(last, first) : truncate(first, last);
    };
  }

  private static boolean isUnit(Expression argument) {
    return argument instanceof Literal(Value.Bytes text, DataType _)
        && DateUnit.named(text.text()).isPresent();
  }

  /// Spells the unit one way, so that calls with the same meaning are equal.
  private static Expression truncate(Expression unit, Expression time) {
    Expression spelled =
        unit instanceof Literal(Value.Bytes text, DataType _)
            ? Expressions.literal(DateUnit.compile(text.text()).singular())
            : unit;
    return Calls.resolve("date_trunc", List.of(spelled, time));
  }
}
