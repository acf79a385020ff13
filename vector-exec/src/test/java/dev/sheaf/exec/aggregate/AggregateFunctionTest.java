package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.sketch.Bitmap;
import dev.sheaf.exec.sketch.Bitmaps;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Hashes;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Each kind of state agrees with a plain model through merging, filtering and spilling.
class AggregateFunctionTest {
  private static final int KEY = 0;
  private static final int ID = 1;
  private static final int NUMBER = 2;
  private static final int REAL = 3;
  private static final int TEXT = 4;
  private static final int WIDE = 5;
  private static final int FLAG = 6;
  private static final List<DataType> TYPES =
      List.of(
          DataType.BIGINT,
          DataType.BIGINT,
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.VARCHAR,
          DataType.LARGEINT,
          DataType.BOOLEAN);

  /// A call, and its result for the rows of a group.
  private record Case(AggregateCall call, Function<List<List<Value>>, Value> model) {}

  @Property(tries = 200, seed = "1")
  void smallInputsAgreeWithAModel(@ForAll long seed) {
    check(new SplittableRandom(seed), 6, 300);
  }

  @Property(tries = 12, seed = "2")
  void largeInputsAgreeWithAModel(@ForAll long seed) {
    check(new SplittableRandom(seed), 16, 4000);
  }

  @ParameterizedTest
  @EnumSource
  void noRowsGiveTheDeclaredValue(AggregateFunction function) {
    for (AggregateSignature signature : function.signatures()) {
      List<Expression> arguments = new ArrayList<>();
      signature.parameters().forEach(each -> arguments.add(sample(each)));
      BoundAggregate bound = function.bind(arguments, false, null, StatementTime.EPOCH);
      List<DataType> types = bound.arguments().stream().map(Expression::type).toList();
      List<Integer> positions = IntStream.range(0, types.size()).boxed().toList();
      AggregateCall call =
          new AggregateCall(
              bound.function(),
              positions,
              bound.parameters(),
              bound.distinct(),
              AggregateCall.NO_FILTER,
              List.of(),
              bound.type());

      assertThat(AggregationRig.run(List.of(), types, List.of(), List.of(call), 1))
          .containsExactly(List.of(bound.function().valueOfNoRows()));
    }
  }

  @Property(tries = 4, seed = "3")
  void approximationsKeepTheirPromises(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int rows = 200_000;
    // The ids are a permutation. A tenth of the numbers are 0, a twentieth 1, and the rest unique.
    List<List<Value>> all = new ArrayList<>();
    for (int id = 0; id < rows; id++) {
      long number = id % 10 == 0 ? 0 : id % 20 == 1 ? 1 : id;
      all.add(List.of(Value.of(0), Value.of(id), Value.of(number), Value.of((double) id)));
    }
    if (random.nextBoolean()) {
      Collections.shuffle(all, random);
    }
    List<AggregateCall> calls =
        List.of(
            call("ndv", ID),
            call("percentile_approx", REAL, 0.5),
            call("percentile_approx", REAL, 0.999),
            call("percentile_approx", REAL, 1.0),
            call("approx_top_k", NUMBER, 2L));

    List<Value> row =
        AggregationRig.run(
                Lists.partition(all, 5000), TYPES.subList(0, 4), List.of(KEY), calls, seed)
            .getFirst();

    assertThat(row.get(1).asLong()).isCloseTo(rows, within(rows * 3L / 100));
    assertThat(row.get(2).asDouble()).isCloseTo(0.5 * rows, within(rows / 2000.0));
    assertThat(row.get(3).asDouble()).isCloseTo(0.999 * rows, within(rows / 20_000.0));
    assertThat(row.get(4).asDouble()).isEqualTo(rows - 1);
    DataType top = calls.getLast().type();
    List<Value> entries = NestedValues.elements(row.get(5), top);
    for (int rank = 0; rank < 2; rank++) {
      List<Value> entry = NestedValues.elements(entries.get(rank), top.part(0));
      long count = rows / 10 / (rank + 1);
      assertThat(entry.get(0).asLong()).isEqualTo(rank);
      assertThat(entry.get(1).asLong()).isBetween(count - rows / 100, count);
    }
  }

  @Test
  void theManualIsCurrent() throws IOException {
    Path page = Path.of(System.getProperty("sheaf.root"), "docs/aggregates.md");
    String marker =
        "<!-- The rest is generated from the declarations: run the tests with -Dsheaf.rewrite=true. -->\n";
    String manual = Files.readString(page);
    StringBuilder current = new StringBuilder(manual.substring(0, manual.indexOf(marker)));
    current.append(marker).append("\n| Function | Type | Result |\n|---|---|---|\n");
    for (AggregateFunction function : AggregateFunction.values()) {
      List<String> aliases = function.names().subList(1, function.names().size());
      current.append(
          "| %s | %s | %s%s |\n"
              .formatted(
                  quoted(
                      function.signatures().stream().map(each -> each.usage(function.sqlName())),
                      "<br>"),
                  quoted(function.signatures().stream().map(AggregateSignature::result), "<br>"),
                  function.doc(),
                  aliases.isEmpty() ? "" : " Also " + quoted(aliases.stream(), ", ") + "."));
    }
    if (Boolean.getBoolean("sheaf.rewrite")) {
      Files.writeString(page, current);
    }
    assertThat(page).content(StandardCharsets.UTF_8).isEqualTo(current.toString());
  }

  private static String quoted(Stream<String> words, String separator) {
    return words.distinct().map(word -> "`" + word + "`").collect(Collectors.joining(separator));
  }

  private static Expression sample(AggregateSignature.Parameter parameter) {
    return switch (parameter.type()) {
      case "ANY", "T", "NUMBER", "INTEGER", "BIGINT", "DOUBLE", "BOOLEAN" -> Expressions.literal(1);
      case "VARCHAR" -> Expressions.literal("default");
      case "ARRAY<T>", "ARRAY<DOUBLE>", "ARRAY<BOOLEAN>" ->
          new Expression.Literal(Value.of(new byte[0]), DataType.array(DataType.INT));
      default ->
          new Expression.Literal(
              Value.NULL, new DataType(TypeKind.valueOf(parameter.type()), 0, 0));
    };
  }

  private static void check(SplittableRandom random, int batchCount, int maxRows) {
    int groups = new int[] {1, 3, 200, 30_000}[random.nextInt(4)];
    long spread = random.nextBoolean() ? 1 : 1L << 45;
    int range = new int[] {2, 40, 250}[random.nextInt(3)];
    // Keys may ascend up to some batch, in runs of any length.
    int ascendsUntil = random.nextBoolean() ? 0 : random.nextInt(3 * batchCount);
    int runLength = new int[] {1, 4, maxRows}[random.nextInt(3)];
    long key = 0;
    List<List<List<Value>>> batches = new ArrayList<>();
    for (int id = 0; batches.size() < batchCount; ) {
      List<List<Value>> batch = new ArrayList<>();
      boolean inRuns = random.nextBoolean();
      for (int row = random.nextInt(maxRows); row >= 0; row--) {
        if (batches.size() < ascendsUntil) {
          key += random.nextInt(runLength) == 0 ? Math.min(spread, 1 << 30) * groups : 0;
        } else if (!inRuns || random.nextInt(4) == 0) {
          key = random.nextInt(groups) * spread;
        }
        batch.add(row(key, id++, range, random));
      }
      batches.add(batch);
    }
    List<Case> cases = new ArrayList<>();
    for (int count = random.nextInt(1, 6); count > 0; count--) {
      Case next = randomCase(random);
      cases.add(random.nextInt(3) == 0 ? filtered(next) : next);
    }

    List<List<Value>> actual =
        AggregationRig.run(
            batches, TYPES, List.of(KEY), Lists.transform(cases, Case::call), random.nextLong());

    Map<Value, List<List<Value>>> members =
        batches.stream().flatMap(List::stream).collect(Collectors.groupingBy(List::getFirst));
    assertThat(actual.size()).isEqualTo(members.size());
    for (List<Value> row : actual) {
      List<List<Value>> rows = requireNonNull(members.remove(row.getFirst()));
      for (int i = 0; i < cases.size(); i++) {
        Value expected = cases.get(i).model.apply(rows);
        Value found = row.get(i + 1);
        if (expected instanceof Value.Real(double real) && !found.isNull()) {
          assertThat(found.asDouble())
              .as("%s", cases.get(i).call)
              .isCloseTo(real, within(1e-6 * (1 + Math.abs(real))));
        } else {
          assertThat(found).as("%s", cases.get(i).call).isEqualTo(expected);
        }
      }
    }
  }

  private static List<Value> row(long key, int id, int range, SplittableRandom random) {
    int text = random.nextInt(range);
    List<Value> row =
        new ArrayList<>(
            List.of(
                Value.of(key),
                Value.of(Hashes.ofLong(id)),
                Value.of(random.nextInt(range) * 10_000_019L),
                // Sums of squares would lose every digit of these.
                Value.of(1e7 + random.nextInt(range) / 4.0),
                Value.of(text == 0 ? "" : "a string ".repeat(text % 4) + text),
                Value.of(BigInteger.valueOf(random.nextInt(range) - 1).shiftLeft(80)),
                Value.of(random.nextBoolean())));
    for (int column = NUMBER; column < row.size(); column++) {
      row.set(column, random.nextInt(6) == 0 ? Value.NULL : row.get(column));
    }
    return row;
  }

  private static Case randomCase(SplittableRandom random) {
    int any = random.nextInt(NUMBER, FLAG);
    int whole = random.nextBoolean() ? NUMBER : WIDE;
    DataType array = DataType.array(TYPES.get(any));
    Comparator<List<Value>> byId = Comparator.comparing(row -> row.get(ID));
    return switch (random.nextInt(21)) {
      case 0 -> new Case(call("count_if", FLAG), rows -> Value.of(passing(rows).size()));
      case 1 -> new Case(call("multi_distinct_count", any), rows -> countDistinct(rows, any));
      case 2 -> new Case(call("ndv", any), rows -> countDistinct(rows, any));
      case 3 -> new Case(call("bitmap_agg", NUMBER), AggregateFunctionTest::bitmap);
      case 4 -> ofValues(call("max", any), any, List::getLast);
      case 5 -> ofValues(call("sum", whole), whole, values -> fold(values, BigInteger::add));
      case 6 -> ofValues(call("bit_and", whole), whole, values -> fold(values, BigInteger::and));
      case 7 -> ofValues(call("bit_xor", whole), whole, values -> fold(values, BigInteger::xor));
      case 8 ->
          ofValues(
              call("percentile_disc", any, 0.25),
              any,
              values -> values.get(Math.ceilDiv(values.size() - 1, 4)));
      case 9 ->
          ofValues(
              call("median", REAL),
              REAL,
              values ->
                  Value.of(
                      (values.get(values.size() / 2).asDouble()
                              + values.get((values.size() - 1) / 2).asDouble())
                          / 2));
      case 10 -> ofValues(call("mode", any), any, values -> mostFrequentFirst(values).getFirst());
      case 11 ->
          ofValues(
              call("topn_array", any, 3L, 1000L),
              any,
              values ->
                  NestedValues.of(array, mostFrequentFirst(values).stream().limit(3).toList()));
      case 12 -> ofValues(call("variance", REAL), REAL, values -> Value.of(moment(values, 2)));
      case 13 -> ofValues(call("skewness", REAL), REAL, values -> shape(values, 3, 0));
      case 14 -> ofValues(call("kurtosis", REAL), REAL, values -> shape(values, 4, 3));
      case 15 ->
          ofValues(call("covar_pop", REAL, REAL), REAL, values -> Value.of(moment(values, 2)));
      case 16 ->
          new Case(
              call("min_by", any, ID),
              rows -> rows.stream().min(byId).map(row -> row.get(any)).orElse(Value.NULL));
      case 17 -> ofValues(call("max_by", any, any), any, List::getLast);
      case 18 ->
          new Case(
              ordered(call("array_agg", any), new SortKey(ID, true, false)),
              rows ->
                  rows.isEmpty()
                      ? Value.NULL
                      : NestedValues.of(
                          array,
                          rows.stream().sorted(byId.reversed()).map(row -> row.get(any)).toList()));
      case 19 ->
          new Case(
              ordered(call("collect_set", any), SortKey.ascending(any)),
              rows -> NestedValues.of(array, values(rows, any).stream().distinct().toList()));
      default ->
          ofValues(
              ordered(call("group_concat", TEXT), SortKey.ascending(TEXT)),
              TEXT,
              values ->
                  Value.of(
                      values.stream()
                          .map(each -> ((Value.Bytes) each).text())
                          .collect(Collectors.joining(","))));
    };
  }

  /// @param arguments an Integer is a column, and a Long or a Double a constant
  private static AggregateCall call(String name, Number... arguments) {
    List<Expression> expressions = new ArrayList<>();
    List<Integer> columns = new ArrayList<>();
    for (Number argument : arguments) {
      if (argument instanceof Integer column) {
        columns.add(column);
        expressions.add(new Expression.Column(column, TYPES.get(column)));
      } else {
        expressions.add(Expressions.number(argument.toString()));
      }
    }
    BoundAggregate bound =
        AggregateFunction.named(name)
            .orElseThrow()
            .bind(expressions, false, null, StatementTime.EPOCH);
    return new AggregateCall(
        bound.function(),
        columns,
        bound.parameters(),
        bound.distinct(),
        AggregateCall.NO_FILTER,
        List.of(),
        bound.type());
  }

  private static AggregateCall ordered(AggregateCall call, SortKey key) {
    return with(call, call.filter(), List.of(key));
  }

  private static Case filtered(Case plain) {
    return new Case(
        with(plain.call, FLAG, plain.call.order()), rows -> plain.model.apply(passing(rows)));
  }

  private static AggregateCall with(AggregateCall call, int filter, List<SortKey> order) {
    return new AggregateCall(
        call.function(),
        call.arguments(),
        call.parameters(),
        call.distinct(),
        filter,
        order,
        call.type());
  }

  private static List<List<Value>> passing(List<List<Value>> rows) {
    return rows.stream().filter(row -> row.get(FLAG).equals(Value.of(true))).toList();
  }

  /// A case that is NULL of no values, and otherwise a function of them in ascending order.
  private static Case ofValues(AggregateCall call, int column, Function<List<Value>, Value> model) {
    return new Case(
        call,
        rows ->
            Optional.of(values(rows, column))
                .filter(values -> !values.isEmpty())
                .map(model)
                .orElse(Value.NULL));
  }

  private static List<Value> values(List<List<Value>> rows, int column) {
    return rows.stream()
        .map(row -> row.get(column))
        .filter(each -> !each.isNull())
        .sorted()
        .toList();
  }

  private static Value countDistinct(List<List<Value>> rows, int column) {
    return Value.of(values(rows, column).stream().distinct().count());
  }

  private static Value bitmap(List<List<Value>> rows) {
    Bitmap bitmap = new Bitmap();
    values(rows, NUMBER).forEach(value -> bitmap.add(value.asLong()));
    TextBuilder bytes = Bitmaps.append(new TextBuilder(), bitmap);
    return Value.of(Arrays.copyOf(bytes.bytes(), bytes.length()));
  }

  private static Value fold(List<Value> values, BinaryOperator<BigInteger> operator) {
    return Value.of(values.stream().map(Value::asBigInteger).reduce(operator).orElseThrow());
  }

  private static List<Value> mostFrequentFirst(List<Value> values) {
    Map<Value, Long> counts =
        values.stream().collect(Collectors.groupingBy(each -> each, Collectors.counting()));
    return values.stream()
        .distinct()
        .sorted(Comparator.comparingLong(each -> -requireNonNull(counts.get(each))))
        .toList();
  }

  private static double moment(List<Value> values, int power) {
    double mean = values.stream().mapToDouble(Value::asDouble).sum() / values.size();
    return values.stream().mapToDouble(each -> Math.pow(each.asDouble() - mean, power)).sum()
        / values.size();
  }

  private static Value shape(List<Value> values, int power, double normal) {
    double variance = moment(values, 2);
    return variance == 0
        ? Value.NULL
        : Value.of(moment(values, power) / Math.pow(variance, power / 2.0) - normal);
  }
}
