package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Random rows, keys and calls.
record WindowCase(
    List<DataType> types,
    List<List<Value>> rows,
    List<Integer> partition,
    List<SortKey> order,
    List<WindowCall> calls) {
  static final int ID = 0;
  private static final int GROUP = 1;
  private static final int LABEL = 2;
  private static final int KEY = 3;
  private static final int NUMBER = 4;
  private static final int TEXT = 5;
  private static final int FLAG = 6;
  private static final int COUNT = 7;
  private static final int SHIFT = 8;

  private static final DataType WIDE = DataType.decimal(38, 1);
  private static final BigInteger WIDEST = BigInteger.TEN.pow(38).subtract(BigInteger.ONE);
  private static final List<DataType> KEY_TYPES =
      List.of(DataType.BIGINT, DataType.DOUBLE, WIDE, DataType.DATE, DataType.DATETIME);
  private static final List<DateUnit> UNITS = List.of(DateUnit.HOUR, DateUnit.DAY, DateUnit.MONTH);

  /// The first call is `row_number()`, which tells how ties were broken.
  ///
  /// @param large whether to leave out the calls that take quadratic time
  static WindowCase random(Random random, int count, boolean large) {
    DataType keyType = pick(random, KEY_TYPES);
    List<DataType> types =
        List.of(
            DataType.INT,
            DataType.INT,
            DataType.VARCHAR,
            keyType,
            DataType.BIGINT,
            DataType.VARCHAR,
            DataType.BOOLEAN,
            DataType.BIGINT,
            DataType.BIGINT);
    int groups = 1 + random.nextInt(1 << random.nextInt(large ? 4 : 7));
    int spread = 1 + random.nextInt(1 << random.nextInt(large ? 15 : 8));
    int numbers = 1 + random.nextInt(1 << random.nextInt(12));
    int reach = 1 + random.nextInt(large && random.nextBoolean() ? count : 5);
    List<Supplier<Value>> columns =
        Stream.<Supplier<Value>>of(
                () -> Value.of(random.nextInt(1 + random.nextInt(groups))),
                () -> Value.of("a label that is long " + random.nextInt(2)),
                () -> key(random, keyType, spread),
                () -> Value.of(random.nextInt(numbers) * 1_000_003L - 5_000_000),
                () -> Value.of("text ".repeat(random.nextInt(4)) + random.nextInt(numbers)),
                () -> Value.of(random.nextBoolean()),
                () -> Value.of(1 + random.nextInt(reach)),
                () -> Value.of(random.nextInt(reach + 2) - 2))
            .map(values -> withNulls(values, random))
            .toList();
    List<List<Value>> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      rows.add(
          Stream.concat(Stream.of(Value.of(id)), columns.stream().map(Supplier::get)).toList());
    }

    List<Integer> partition = List.of(GROUP, LABEL).subList(0, random.nextInt(3));
    List<SortKey> order =
        Stream.of(KEY, TEXT)
            .limit(pick(random, List.of(0, 1, 1, 1, 1, 2)))
            .map(column -> new SortKey(column, random.nextBoolean(), random.nextBoolean()))
            .toList();
    List<DataType> orderTypes = order.stream().map(key -> types.get(key.column())).toList();
    IntSupplier amounts = () -> random.nextInt(1 + (random.nextBoolean() ? 3 : count));
    List<WindowCall> calls = new ArrayList<>(List.of(ranking(WindowFunction.ROW_NUMBER)));
    for (int i = 0; i < 6; i++) {
      Frame frame = frame(random, orderTypes, amounts);
      calls.add(i < 3 ? positional(random, types, frame) : aggregate(random, types, frame, large));
    }
    return new WindowCase(types, rows, partition, order, calls);
  }

  static WindowCall ranking(WindowFunction function) {
    return new WindowCall.Positional(function, List.of(), false, Frame.DEFAULT, DataType.BIGINT);
  }

  static WindowCall aggregate(AggregateFunction function, int column, DataType type, Frame frame) {
    return new WindowCall.Aggregate(
        new AggregateCall(function, List.of(column), false, type), frame);
  }

  WindowCase withCalls(List<WindowCall> others) {
    return new WindowCase(types, rows, partition, order, others);
  }

  private static WindowCall positional(Random random, List<DataType> types, Frame frame) {
    WindowFunction function = pick(random, List.of(WindowFunction.values()));
    int value = random.nextBoolean() ? NUMBER : TEXT;
    List<Integer> arguments =
        switch (function) {
          case NTILE -> List.of(COUNT);
          case LAG, LEAD ->
              List.of(value, SHIFT, value == TEXT ? LABEL : COUNT)
                  .subList(0, 1 + random.nextInt(3));
          case FIRST_VALUE, LAST_VALUE -> List.of(value);
          case NTH_VALUE -> List.of(value, COUNT);
          default -> List.of();
        };
    DataType type = function.resultType(arguments.stream().map(types::get).toList());
    return new WindowCall.Positional(
        function, arguments, function.readsValues() && random.nextBoolean(), frame, type);
  }

  private static WindowCall aggregate(
      Random random, List<DataType> types, Frame frame, boolean large) {
    List<AggregateFunction> functions =
        List.of(
            AggregateFunction.COUNT,
            AggregateFunction.SUM,
            AggregateFunction.MIN,
            AggregateFunction.MAX,
            AggregateFunction.GROUP_CONCAT);
    AggregateFunction function = pick(random, functions.subList(0, large ? 4 : 5));
    boolean joins = function == AggregateFunction.GROUP_CONCAT;
    int column =
        function == AggregateFunction.SUM || (!joins && random.nextBoolean()) ? NUMBER : TEXT;
    boolean slides = !(frame.start() instanceof Frame.Bound.Unbounded);
    boolean distinct = random.nextInt(3) == 0 && !(large && slides);
    return new WindowCall.Aggregate(
        new AggregateCall(
            function,
            List.of(column),
            joins ? List.of(Value.of(",")) : List.of(),
            distinct,
            random.nextInt(3) == 0 ? FLAG : AggregateCall.NO_FILTER,
            List.of(),
            function.resultType(List.of(types.get(column)))),
        frame);
  }

  private static Frame frame(Random random, List<DataType> orderTypes, IntSupplier amounts) {
    while (true) {
      Frame.Unit unit = pick(random, List.of(Frame.Unit.values()));
      Supplier<Frame.Bound> bounds =
          () ->
              switch (random.nextInt(4)) {
                case 0 -> new Frame.Bound.Unbounded();
                case 1 -> new Frame.Bound.CurrentRow();
                default -> offset(random, unit == Frame.Unit.RANGE, amounts);
              };
      try {
        return new Frame(unit, bounds.get(), bounds.get()).checked(orderTypes);
      } catch (SheafException _) {
        // Not a frame for this order: draw another.
      }
    }
  }

  private static Frame.Bound offset(Random random, boolean range, IntSupplier amounts) {
    BigDecimal amount =
        switch (random.nextInt(12)) {
          case 0 -> new BigDecimal(Long.MAX_VALUE);
          case 1 -> new BigDecimal(WIDEST, random.nextInt(2));
          case 2, 3 -> BigDecimal.valueOf(amounts.getAsInt() * 25L, 2);
          default -> BigDecimal.valueOf(amounts.getAsInt());
        };
    DateUnit unit = range && random.nextBoolean() ? pick(random, UNITS) : null;
    return new Frame.Bound.Offset(amount, unit, random.nextBoolean());
  }

  private static Value key(Random random, DataType type, int spread) {
    int step = random.nextInt(spread);
    boolean extreme = random.nextInt(12) == 0;
    boolean low = random.nextBoolean();
    return switch (type.kind()) {
      case DOUBLE ->
          Value.of(
              extreme
                  ? pick(random, List.of(Double.NaN, -0.0, 1 / 0.0, -1 / 0.0, Double.MAX_VALUE))
                  : step / 4.0);
      case DECIMAL -> extreme ? Value.of(low ? WIDEST.negate() : WIDEST) : Value.of(step - 9);
      case DATE -> Value.of(extreme ? (low ? Dates.FIRST_DAY : Dates.LAST_DAY) : 3L * step);
      case DATETIME ->
          Value.of(extreme ? Dates.LAST_MICROS : 26 * Dates.DAY + 7 * Dates.HOUR * step);
      default -> Value.of(extreme ? (low ? Long.MIN_VALUE + step : Long.MAX_VALUE - step) : step);
    };
  }

  private static Supplier<Value> withNulls(Supplier<Value> values, Random random) {
    double share = pick(random, List.of(0.0, 0.0, 0.05, 0.3, 0.9));
    return () -> random.nextDouble() < share ? Value.NULL : values.get();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
