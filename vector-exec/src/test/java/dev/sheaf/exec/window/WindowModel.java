package dev.sheaf.exec.window;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.sort.SortCase;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the functions mean, over one partition's rows in order: each row is asked in turn whether
/// it is in the frame.
final class WindowModel {
  private final WindowCase window;
  private final List<List<Value>> rows;
  private final int[] groups;

  WindowModel(WindowCase window, List<List<Value>> rows) {
    this.window = window;
    this.rows = rows;
    this.groups = new int[rows.size()];
    Comparator<List<Value>> order = SortCase.orderOf(window.order());
    for (int row = 1; row < rows.size(); row++) {
      int step = order.compare(rows.get(row), rows.get(row - 1));
      checkState(step >= 0, "The rows are not in order");
      groups[row] = groups[row - 1] + Integer.signum(step);
    }
  }

  Value valueOf(WindowCall call, int row) {
    return switch (call) {
      case WindowCall.Aggregate(AggregateCall aggregate, Frame frame) ->
          aggregate(aggregate, frame(frame, row));
      case WindowCall.Positional positional -> positional(positional, row);
    };
  }

  private Value aggregate(AggregateCall call, IntStream frame) {
    Stream<Value> all =
        frame
            .mapToObj(rows::get)
            .filter(row -> call.filter() < 0 || row.get(call.filter()).equals(Value.of(true)))
            .map(row -> row.get(call.arguments().getFirst()))
            .filter(value -> !value.isNull());
    List<Value> values = (call.distinct() ? all.distinct() : all).toList();
    if (call.function() == AggregateFunction.COUNT || values.isEmpty()) {
      return call.function() == AggregateFunction.COUNT ? Value.of(values.size()) : Value.NULL;
    }
    return switch (call.function()) {
      case SUM -> Value.of(values.stream().mapToLong(Value::asLong).sum());
      case MIN -> Collections.min(values);
      case MAX -> Collections.max(values);
      default ->
          Value.of(
              values.stream()
                  .map(value -> ((Value.Bytes) value).text())
                  .collect(Collectors.joining(",")));
    };
  }

  private Value positional(WindowCall.Positional call, int row) {
    List<Value> arguments = call.arguments().stream().map(rows.get(row)::get).toList();
    int counted = call.function() == WindowFunction.NTILE ? 0 : 1;
    Value given = counted < arguments.size() ? arguments.get(counted) : Value.of(1);
    if (given.isNull()) {
      return Value.NULL;
    }
    long count = given.asLong();
    int size = rows.size();
    return switch (call.function()) {
      case ROW_NUMBER -> Value.of(row + 1);
      case RANK -> Value.of(rowsBefore(groups[row]) + 1);
      case DENSE_RANK -> Value.of(groups[row] + 1);
      case PERCENT_RANK -> Value.of(size == 1 ? 0 : rowsBefore(groups[row]) / (size - 1.0));
      case CUME_DIST -> Value.of(rowsBefore(groups[row] + 1) / (double) size);
      case NTILE -> Value.of(tile(row, count));
      case LAG, LEAD -> {
        int step = (call.function() == WindowFunction.LAG) == (count > 0) ? -1 : 1;
        IntStream onwards = IntStream.iterate(row + step, i -> i >= 0 && i < size, i -> i + step);
        yield count == 0
            ? arguments.getFirst()
            : values(call, onwards)
                .skip(Math.abs(count) - 1)
                .findFirst()
                .orElse(arguments.size() == 3 ? arguments.getLast() : Value.NULL);
      }
      case FIRST_VALUE, NTH_VALUE ->
          values(call, frame(call.frame(), row)).skip(count - 1).findFirst().orElse(Value.NULL);
      case LAST_VALUE ->
          values(call, frame(call.frame(), row)).reduce(Value.NULL, (_, later) -> later);
    };
  }

  private long rowsBefore(int group) {
    return Arrays.stream(groups).filter(other -> other < group).count();
  }

  private long tile(int row, long tiles) {
    long tile = 0;
    for (long dealt = 0; dealt <= row; tile++) {
      dealt += rows.size() / tiles + (tile < rows.size() % tiles ? 1 : 0);
    }
    return tile;
  }

  private Stream<Value> values(WindowCall.Positional call, IntStream from) {
    return from.mapToObj(row -> rows.get(row).get(call.arguments().getFirst()))
        .filter(value -> !(call.ignoreNulls() && value.isNull()));
  }

  private IntStream frame(Frame frame, int row) {
    IntUnaryOperator fromStart = sideOf(frame.unit(), frame.start(), row);
    IntUnaryOperator fromEnd = sideOf(frame.unit(), frame.end(), row);
    return IntStream.range(0, rows.size())
        .filter(other -> fromStart.applyAsInt(other) >= 0 && fromEnd.applyAsInt(other) <= 0);
  }

  /// Whether a row lies before a bound, at it or after it.
  private IntUnaryOperator sideOf(Frame.Unit unit, Frame.Bound bound, int row) {
    IntUnaryOperator place = unit == Frame.Unit.ROWS ? other -> other : other -> groups[other];
    if (!(bound instanceof Frame.Bound.Offset offset)) {
      return bound instanceof Frame.Bound.Unbounded
          ? _ -> 0
          : other -> place.applyAsInt(other) - place.applyAsInt(row);
    }
    if (unit != Frame.Unit.RANGE) {
      double target =
          place.applyAsInt(row) + offset.amount().doubleValue() * (offset.preceding() ? -1 : 1);
      return other -> (int) Math.signum(place.applyAsInt(other) - target);
    }
    SortKey key = window.order().getFirst();
    Value own = rows.get(row).get(key.column());
    if (own.isNull()) {
      return other -> groups[other] - groups[row];
    }
    int direction = key.descending() ? -1 : 1;
    BigDecimal amount =
        offset.amount().multiply(BigDecimal.valueOf(offset.preceding() ? -direction : direction));
    ToLongFunction<Value> side =
        sideOf(own, window.types().get(key.column()), amount, offset.interval());
    return other -> {
      Value value = rows.get(other).get(key.column());
      return value.isNull()
          ? groups[other] - groups[row]
          : direction * (int) side.applyAsLong(value);
    };
  }

  private static ToLongFunction<Value> sideOf(
      Value own, DataType type, BigDecimal amount, @Nullable DateUnit unit) {
    if (type.isFloatingPoint()) {
      return value -> value.compareTo(Value.of(own.asDouble() + amount.doubleValue()));
    }
    BigDecimal scale =
        BigDecimal.valueOf(unit != null && type.kind() == TypeKind.DATE ? Dates.DAY : 1);
    Function<Value, BigDecimal> exact =
        value -> new BigDecimal(value.asBigInteger(), type.scale()).multiply(scale);
    BigDecimal step = amount;
    if (unit == DateUnit.MONTH) {
      long seconds = Math.floorDiv(exact.apply(own).longValue(), Dates.SECOND);
      long months = Math.clamp((long) amount.doubleValue(), -999_999, 999_999);
      LocalDateTime moved =
          LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC).plusMonths(months);
      step = BigDecimal.valueOf((moved.toEpochSecond(ZoneOffset.UTC) - seconds) * Dates.SECOND);
    } else if (unit != null) {
      step = amount.multiply(BigDecimal.valueOf(unit == DateUnit.DAY ? Dates.DAY : Dates.HOUR));
    }
    BigDecimal target = exact.apply(own).add(step);
    return value -> exact.apply(value).compareTo(target);
  }
}
