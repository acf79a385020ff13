package dev.sheaf.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/// Aggregation agrees with maps and BigIntegers through every change of table and key format.
class AggregationTest {
  private static final DataType WIDE = DataType.decimal(38, 0);
  private static final List<DataType> KEY_TYPES =
      List.of(
          DataType.BIGINT,
          DataType.BIGINT,
          DataType.VARCHAR,
          DataType.VARCHAR,
          DataType.DOUBLE,
          WIDE);
  private static final List<DataType> VALUE_TYPES =
      List.of(DataType.decimal(18, 0), WIDE, DataType.DOUBLE, DataType.VARCHAR);

  @Property(tries = 300, seed = "4")
  void smallInputsAgreeWithAModel(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    check(random, random.nextInt(12), 600);
  }

  @Property(tries = 14, seed = "5")
  void inputsThatOverflowTablesAgreeWithAModel(@ForAll long seed) {
    check(new SplittableRandom(seed), 70, Batch.MAX_ROWS);
  }

  @Test
  void aSumMayLeaveItsRangeOnTheWayButNotAtTheEnd() {
    List<AggregateCall> sum =
        List.of(new AggregateCall(AggregateFunction.SUM, List.of(0), false, DataType.BIGINT));
    List<DataType> types = List.of(DataType.BIGINT);
    List<List<Value>> max = List.of(List.of(Value.of(Long.MAX_VALUE)));
    List<List<Value>> min = List.of(List.of(Value.of(Long.MIN_VALUE)));

    assertThat(AggregationRig.run(List.of(max, max, min), types, List.of(), sum, 1))
        .containsExactly(List.of(Value.of(Long.MAX_VALUE - 1)));
    assertThatThrownBy(() -> AggregationRig.run(List.of(max, max), types, List.of(), sum, 1))
        .hasMessageContaining("The sum 18446744073709551614 is out of range for BIGINT");
  }

  private static void check(SplittableRandom random, int batchCount, int maxRows) {
    List<DataType> types = new ArrayList<>();
    for (int key = random.nextInt(4); key > 0; key--) {
      types.add(KEY_TYPES.get(random.nextInt(KEY_TYPES.size())));
    }
    List<Integer> keys = IntStream.range(0, types.size()).boxed().toList();
    List<AggregateCall> calls = new ArrayList<>();
    for (int call = random.nextInt(keys.isEmpty() ? 1 : 0, 4); call > 0; call--) {
      AggregateFunction function =
          AggregateFunction.valueOf(
              List.of("COUNT", "SUM", "AVG", "MIN", "MAX").get(random.nextInt(5)));
      boolean numeric = function == AggregateFunction.SUM || function == AggregateFunction.AVG;
      DataType type = VALUE_TYPES.get(random.nextInt(numeric ? 3 : 4));
      boolean star = function == AggregateFunction.COUNT && random.nextBoolean();
      calls.add(
          new AggregateCall(
              function,
              star ? List.of() : List.of(types.size()),
              !star && random.nextInt(4) == 0,
              function.resultType(List.of(type))));
      types.add(type);
    }
    List<IntFunction<Value>> columns = types.stream().map(type -> column(type, random)).toList();
    List<List<List<Value>>> batches = new ArrayList<>();
    for (int index = 0; index < batchCount; index++) {
      int batch = index;
      batches.add(
          IntStream.rangeClosed(0, random.nextInt(maxRows))
              .mapToObj(_ -> columns.stream().map(column -> column.apply(batch)).toList())
              .toList());
    }

    List<List<Value>> actual = AggregationRig.run(batches, types, keys, calls, random.nextLong());

    Map<List<Value>, List<List<Value>>> groups =
        batches.stream()
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(row -> row.subList(0, keys.size())));
    assertThat(actual.size()).isEqualTo(keys.isEmpty() ? 1 : groups.size());
    for (List<Value> row : actual) {
      List<List<Value>> members = groups.remove(row.subList(0, keys.size()));
      assertThat(members != null || batches.isEmpty()).as("group of %s", row).isTrue();
      List<Value> expected =
          calls.stream()
              .map(call -> model(call, members == null ? List.of() : members, types))
              .toList();
      assertThat(row.subList(keys.size(), row.size())).as("%s", calls).isEqualTo(expected);
    }
  }

  /// Values by batch number, whose range may drift, jump or gain NULLs part of the way through.
  private static IntFunction<Value> column(DataType type, SplittableRandom random) {
    int range = new int[] {1, 6, 300, 40_000, 1 << 30}[random.nextInt(5)];
    long drift = new long[] {0, 0, 1, -1000, 1L << 40}[random.nextInt(5)];
    int nullsFrom = random.nextBoolean() ? 1000 : random.nextInt(8);
    int hugeFrom = random.nextInt(4) == 0 ? random.nextInt(8) : 1000;
    return batch -> {
      if (batch >= nullsFrom && random.nextInt(5) == 0) {
        return Value.NULL;
      }
      long number = random.nextInt(range) + drift * batch;
      boolean huge = batch >= hugeFrom && random.nextInt(3) == 0;
      return switch (type.physical()) {
        case REAL -> Value.of((double) (number % 100_000) / 4);
        case BYTES -> Value.of((huge ? "a string that is not inline " : "") + number);
        case INTEGER -> {
          if (huge && type.isWide()) {
            yield Value.of(BigInteger.valueOf(number % 1000 - 3).shiftLeft(90));
          }
          yield Value.of(huge ? (number % 2 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE) : number);
        }
      };
    };
  }

  private static Value model(AggregateCall call, List<List<Value>> rows, List<DataType> types) {
    if (call.arguments().isEmpty()) {
      return Value.of(rows.size());
    }
    int column = call.arguments().getFirst();
    Stream<Value> present = rows.stream().map(row -> row.get(column)).filter(v -> !v.isNull());
    List<Value> values = (call.distinct() ? present.distinct() : present).toList();
    if (values.isEmpty() && call.function() != AggregateFunction.COUNT) {
      return Value.NULL;
    }
    int divisor = call.function() == AggregateFunction.AVG ? values.size() : 1;
    return switch (call.function()) {
      case COUNT -> Value.of(values.size());
      case MIN, ANY_VALUE -> Collections.min(values);
      case MAX -> Collections.max(values);
      default -> {
        if (types.get(column).isFloatingPoint()) {
          yield Value.of(values.stream().mapToDouble(Value::asDouble).sum() / divisor);
        }
        BigInteger sum =
            values.stream().map(Value::asBigInteger).reduce(BigInteger.ZERO, BigInteger::add);
        yield Value.of(
            new BigDecimal(sum)
                .divide(BigDecimal.valueOf(divisor), call.type().scale(), RoundingMode.HALF_UP)
                .unscaledValue());
      }
    };
  }
}
