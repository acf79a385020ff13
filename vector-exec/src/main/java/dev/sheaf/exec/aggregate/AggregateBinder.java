package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import dev.sheaf.exec.aggregate.AggregateSignature.Parameter;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.ConstantFolder;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expression.When;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Turns one call of an aggregate, as it is written, into a [BoundAggregate].
final class AggregateBinder {
  private static final int MAX_COUNTERS = 100_000;
  private static final int LEAST_DEFAULT_COUNTERS = 100;
  private static final int MAX_FRACTIONS = 1024;
  private static final double LEAST_COMPRESSION = 2048;
  private static final double MOST_COMPRESSION = 10_000;

  private final AggregateFunction written;
  private final ConstantFolder folder;
  private final List<Expression> arguments = new ArrayList<>();
  private final List<Value> parameters = new ArrayList<>();

  AggregateBinder(AggregateFunction written, ConstantFolder folder) {
    this.written = written;
    this.folder = folder;
  }

  BoundAggregate bind(List<Expression> given, boolean distinct, @Nullable Expression separator) {
    if (separator != null && written != AggregateFunction.GROUP_CONCAT) {
      throw invalid("takes no SEPARATOR");
    }
    match(given);
    return switch (written) {
      case COUNT -> count(distinct);
      case MULTI_DISTINCT_COUNT, BITMAP_UNION_INT -> as(AggregateFunction.COUNT, true);
      case MULTI_DISTINCT_SUM -> as(AggregateFunction.SUM, true);
      case BOOL_AND -> as(AggregateFunction.MIN, false);
      case BOOL_OR -> as(AggregateFunction.MAX, false);
      case ARRAY_AGG_DISTINCT -> as(AggregateFunction.ARRAY_AGG, true);
      case COLLECT_SET -> as(AggregateFunction.COLLECT_LIST, true);
      case STRING_AGG -> as(AggregateFunction.GROUP_CONCAT, distinct);
      case GROUP_CONCAT -> groupConcat(given, distinct, separator);
      case INTERSECT_COUNT -> intersectCount();
      case MEDIAN -> {
        parameters.add(Value.of(0.5));
        yield as(AggregateFunction.PERCENTILE_CONT, distinct);
      }
      default -> as(written, distinct);
    };
  }

  private void match(List<Expression> given) {
    List<DataType> types = given.stream().map(Expression::type).toList();
    AggregateSignature signature =
        written.signatures().stream()
            .filter(each -> each.accepts(types))
            .findFirst()
            .orElseThrow(() -> mismatch(types));
    for (int i = 0; i < Math.max(given.size(), signature.parameters().size()); i++) {
      Parameter parameter = signature.parameter(i);
      Expression argument = i < given.size() ? given.get(i) : defaultOf(parameter);
      argument = Expressions.cast(argument, requireNonNull(parameter.accept(argument.type())));
      if (parameter.constant()) {
        parameters.add(constant(parameter.name(), argument));
      } else {
        arguments.add(argument);
      }
    }
  }

  private static Expression defaultOf(Parameter parameter) {
    String text = requireNonNull(parameter.byDefault());
    return parameter.type().equals("VARCHAR")
        ? Expressions.literal(text)
        : Expressions.number(text);
  }

  private Value constant(String name, Expression argument) {
    Value value = ConstantFolder.isConstant(argument) ? folder.evaluate(argument) : Value.NULL;
    if (value.isNull()) {
      throw invalid("takes a constant that is not NULL as its %s".formatted(name));
    }
    return value;
  }

  private BoundAggregate count(boolean distinct) {
    if (distinct && arguments.isEmpty()) {
      throw invalid("takes DISTINCT only with an argument");
    }
    if (distinct && arguments.size() == 1 && arguments.getFirst().type().equals(DataType.HLL)) {
      return as(AggregateFunction.HLL_UNION_AGG, false);
    }
    if (distinct && arguments.size() == 1 && arguments.getFirst().type().equals(DataType.BITMAP)) {
      return as(AggregateFunction.BITMAP_UNION_COUNT, false);
    }
    if (!distinct) {
      arguments.removeIf(each -> each instanceof Literal literal && !literal.value().isNull());
    }
    return as(AggregateFunction.COUNT, distinct);
  }

  private BoundAggregate groupConcat(
      List<Expression> given, boolean distinct, @Nullable Expression separator) {
    Expression between = separator != null ? separator : Expressions.literal(",");
    if (separator == null
        && given.size() == 2
        && given.getLast().type().isText()
        && ConstantFolder.isConstant(given.getLast())) {
      between = arguments.removeLast();
    }
    parameters.add(constant("separator", Expressions.cast(between, DataType.VARCHAR)));
    return as(AggregateFunction.GROUP_CONCAT, distinct);
  }

  /// The label becomes its position among the wanted ones, and their number the parameter.
  private BoundAggregate intersectCount() {
    List<Expression> labels = arguments.subList(1, arguments.size());
    DataType type = Expressions.commonType(labels);
    Map<Value, When> positions = new LinkedHashMap<>();
    for (Expression wanted : labels.subList(1, labels.size())) {
      Value value = constant("wanted label", Expressions.cast(wanted, type));
      positions.putIfAbsent(
          value, new When(new Literal(value, type), Expressions.literal(positions.size())));
    }
    Expression position =
        Expressions.caseOf(labels.getFirst(), List.copyOf(positions.values()), Literal.NULL);
    labels.clear();
    arguments.add(position);
    parameters.add(Value.of(positions.size()));
    return as(AggregateFunction.INTERSECT_COUNT, false);
  }

  private BoundAggregate as(AggregateFunction function, boolean distinct) {
    List<DataType> types = arguments.stream().map(Expression::type).toList();
    boolean needsDistinct = distinct && !function.ignoresDuplicates();
    if (needsDistinct && !types.stream().allMatch(DataType::isComparable)) {
      throw new SheafException(
          ErrorCode.TYPE_MISMATCH,
          "DISTINCT cannot tell values of %s apart".formatted(Joiner.on(", ").join(types)));
    }
    settleParameters(function);
    return new BoundAggregate(
        function,
        List.copyOf(arguments),
        List.copyOf(parameters),
        needsDistinct,
        function.resultType(types));
  }

  /// Checks their ranges, and leaves them as the accumulators take them.
  private void settleParameters(AggregateFunction function) {
    switch (function) {
      case PERCENTILE_CONT, PERCENTILE_DISC -> checkFraction(parameters.getFirst());
      case PERCENTILE_APPROX -> {
        checkFraction(parameters.getFirst());
        double compression = parameters.get(1).asDouble();
        boolean usable = compression >= LEAST_COMPRESSION && compression <= MOST_COMPRESSION;
        parameters.set(1, Value.of(usable ? compression : MOST_COMPRESSION));
      }
      case PERCENTILE_ARRAY -> {
        parameters.addAll(
            NestedValues.elements(parameters.removeFirst(), DataType.array(DataType.DOUBLE)));
        if (parameters.size() > MAX_FRACTIONS) {
          throw invalid("takes at most %d fractions".formatted(MAX_FRACTIONS));
        }
        parameters.forEach(this::checkFraction);
      }
      case RETENTION -> Conditions.checkCount(arguments.size());
      case APPROX_TOP_K -> {
        long k = within("k", 0, 1, MAX_COUNTERS);
        long counters = within("counters", 1, 0, MAX_COUNTERS);
        counters = counters > 0 ? counters : Math.max(2 * k, LEAST_DEFAULT_COUNTERS);
        parameters.set(1, Value.of(Math.clamp(counters, k, MAX_COUNTERS)));
      }
      case TOPN, TOPN_ARRAY -> {
        long counters = within("k", 0, 1, MAX_COUNTERS) * within("expansion", 1, 1, MAX_COUNTERS);
        parameters.set(1, Value.of(Math.min(counters, MAX_COUNTERS)));
      }
      case HISTOGRAM -> within("buckets", 0, 1, MAX_COUNTERS);
      case COLLECT_LIST -> {
        if (!parameters.isEmpty()) {
          within("limit", 0, 0, Integer.MAX_VALUE);
        }
      }
      case WINDOW_FUNNEL -> {
        within("window", 0, 0, Long.MAX_VALUE);
        if (parameters.get(1) instanceof Value.Bytes name) {
          parameters.set(1, Value.of(funnelMode(name.text())));
        }
        within("mode", 1, 0, Funnel.DEDUPLICATION | Funnel.FIXED | Funnel.INCREASE);
        Conditions.checkCount(arguments.size() - 1);
      }
      default -> {}
    }
  }

  private long funnelMode(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "default" -> 0;
      case "deduplication" -> Funnel.DEDUPLICATION;
      case "fixed" -> Funnel.FIXED;
      case "increase" -> Funnel.INCREASE;
      default ->
          throw invalid(
              "has the modes default, deduplication, fixed and increase, not '%s'".formatted(name));
    };
  }

  private void checkFraction(Value fraction) {
    if (fraction.isNull() || !(fraction.asDouble() >= 0 && fraction.asDouble() <= 1)) {
      throw invalid(
          "takes a fraction from 0 to 1, not "
              + (fraction.isNull() ? "NULL" : fraction.asDouble()));
    }
  }

  private long within(String name, int parameter, long min, long max) {
    long value = parameters.get(parameter).asLong();
    if (value < min || value > max) {
      throw invalid("takes %d to %d as its %s, not %d".formatted(min, max, name, value));
    }
    return value;
  }

  private SheafException invalid(String problem) {
    return new SheafException(ErrorCode.INVALID_STATEMENT, written.sqlName() + " " + problem);
  }

  private SheafException mismatch(List<DataType> types) {
    String name = written.sqlName();
    return new SheafException(
        ErrorCode.TYPE_MISMATCH,
        "%s does not take (%s); use %s"
            .formatted(
                name,
                types.isEmpty() ? "*" : Joiner.on(", ").join(types),
                written.signatures().stream()
                    .map(signature -> signature.usage(name))
                    .collect(Collectors.joining(" or "))));
  }
}
