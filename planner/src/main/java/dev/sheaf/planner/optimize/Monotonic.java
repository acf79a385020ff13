package dev.sheaf.planner.optimize;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Cast;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.Decimals;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.TypeRange;
import dev.sheaf.planner.catalog.Period;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// An expression that never falls as its one input grows, and is NULL just where that is. Any set
/// of its values is then a set of the input's, which a binary search finds exactly.
///
/// @param function the expression's value for an input that is held as a long, or null if the two
///   are always the same
record Monotonic(Expression input, @Nullable LongFunction<Value> function) {
  static Optional<Monotonic> of(Expression expression, ZoneId zone) {
    if (expression instanceof Cast cast && Coercions.keepsValue(cast.input().type(), cast.type())) {
      return Optional.of(new Monotonic(cast.input(), null));
    }
    if (!(expression instanceof Cast || expression instanceof Call)
        || expression.children().isEmpty()) {
      return Optional.empty();
    }
    Expression input = expression.children().getLast();
    DataType from = input.type();
    if (from.physical() != PhysicalType.INTEGER || from.isWide()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            Period.isDateOrTimestamp(from)
                ? ofTime(expression, from, zone)
                : ofNumber(expression, from))
        .map(function -> new Monotonic(input, function));
  }

  private static @Nullable LongFunction<Value> ofNumber(Expression expression, DataType from) {
    DataType to = expression.type();
    if (!(expression instanceof Cast) || !Coercions.isExact(from)) {
      return null;
    }
    if (to.kind() == TypeKind.DOUBLE) {
      return value -> Value.of(Decimals.toDouble(new Int128().set(value), from.scale()));
    }
    int wholeDigits = Coercions.asDecimal(from).precision() - from.scale();
    if (to.isDecimal()
        && from.scale() <= to.scale()
        && wholeDigits <= to.precision() - to.scale()) {
      BigInteger factor = BigInteger.TEN.pow(to.scale() - from.scale());
      return value -> Value.of(BigInteger.valueOf(value).multiply(factor));
    }
    return null;
  }

  /// A zone's clocks go back now and then, unless its offset is fixed.
  private static @Nullable LongFunction<Value> ofTime(
      Expression expression, DataType from, ZoneId zone) {
    DataType to = expression.type();
    boolean isZoned = from.kind() == TypeKind.TIMESTAMPTZ || to.kind() == TypeKind.TIMESTAMPTZ;
    if (isZoned && !zone.getRules().isFixedOffset()) {
      return null;
    }
    long offset =
        isZoned ? zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds() * Dates.SECOND : 0;
    LongUnaryOperator toWallClock =
        switch (from.kind()) {
          case DATE -> day -> day * Dates.DAY;
          case TIMESTAMPTZ ->
              instant -> Math.clamp(instant + offset, Dates.FIRST_MICROS, Dates.LAST_MICROS);
          default -> time -> time;
        };
    if (expression instanceof Call call && call.function().name().equals("year")) {
      return value -> Value.of(Dates.year(Dates.dayOf(toWallClock.applyAsLong(value))));
    }
    DateUnit unit = expression instanceof Call call ? truncation(call) : DateUnit.MICROSECOND;
    if (unit == null || !Period.isDateOrTimestamp(to)) {
      return null;
    }
    return value -> {
      long time = unit.truncate(toWallClock.applyAsLong(value));
      return Value.of(
          switch (to.kind()) {
            case DATE -> Dates.dayOf(time);
            case TIMESTAMPTZ -> time - offset;
            default -> time;
          });
    };
  }

  private static @Nullable DateUnit truncation(Call call) {
    return call.function().name().equals("date_trunc")
            && call.arguments().getFirst() instanceof Literal(Value.Bytes unit, DataType _)
        ? DateUnit.compile(unit.text())
        : null;
  }

  /// The inputs for which the expression lies in `domain`.
  Domain preimage(Domain domain) {
    if (function == null) {
      return domain;
    }
    TypeRange inputs = TypeRange.of(input.type());
    List<Range> ranges = new ArrayList<>();
    for (Range range : domain.ranges()) {
      OptionalLong first = first(inputs, value -> !range.startsAfter(function.apply(value)));
      OptionalLong past = first(inputs, value -> range.endsBefore(function.apply(value)));
      if (first.isPresent()) {
        Value low = range.low().isNull() ? Value.NULL : Value.of(first.getAsLong());
        Value high = past.isPresent() ? Value.of(past.getAsLong()) : Value.NULL;
        ranges.add(new Range(low, true, high, false));
      }
    }
    return Domain.of(ranges, domain.includesNull());
  }

  private static OptionalLong first(TypeRange inputs, LongPredicate test) {
    if (!test.test(inputs.max())) {
      return OptionalLong.empty();
    }
    long low = inputs.min();
    long high = inputs.max();
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return OptionalLong.of(low);
  }
}
