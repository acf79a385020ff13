package dev.sheaf.exec.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multisets;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.operator.SeriesSource;
import dev.sheaf.exec.pipeline.Flow;
import dev.sheaf.exec.pipeline.Operator;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.RowsSource;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/// Every kind of join agrees with a model, in each kind of table, in memory and on disk.
class HashJoinTest {
  private static final StatementTime TIME = new StatementTime(ZoneOffset.UTC, Instant.EPOCH);
  private static final DataType WIDE = DataType.decimal(38, 0);
  private static final List<DataType> KEY_TYPES =
      List.of(DataType.BIGINT, DataType.BIGINT, DataType.VARCHAR, DataType.DOUBLE, WIDE);
  private static final List<ComparisonOperator> INEQUALITIES =
      List.of(
          ComparisonOperator.LESS,
          ComparisonOperator.LESS_OR_EQUAL,
          ComparisonOperator.GREATER,
          ComparisonOperator.GREATER_OR_EQUAL);

  @Property(tries = 1500, seed = "1")
  void smallInputs(@ForAll long seed) {
    Random random = new Random(seed);
    int most = random.nextBoolean() ? 5 : 300;
    check(
        random,
        random.nextInt(3),
        random.nextInt(most),
        random.nextInt(most),
        1 + random.nextInt(2 * most));
  }

  @Property(tries = 12, seed = "2")
  void tablesThatSeveralThreadsBuild(@ForAll long seed) {
    Random random = new Random(seed);
    check(random, 1 + random.nextInt(2), 30_000, 140_000, 100_000);
  }

  @Property(tries = 50, seed = "3")
  void groupsThatOutgrowABatchAndTheMemory(@ForAll long seed) {
    Random random = new Random(seed);
    check(random, random.nextInt(2), 1 + random.nextInt(4), 20_000, 1);
  }

  @Test
  void partitionsThatAreTooLargeAreSplitAgain() {
    List<DataType> types = List.of(DataType.BIGINT);
    List<JoinKey> keys = List.of(new JoinKey(0, 0, false));
    JoinSpec spec = new JoinSpec(JoinKind.FULL, types, types, keys, Expression.Literal.TRUE, null);
    long[] rowsAndPairs = new long[2];
    try (PipelineRig rig = new PipelineRig()) {
      rig.workspace.memory().spillAbove(1);
      HashJoin join = new HashJoin(spec, TIME, rig.workspace, new Profile());
      var _ = join.build(rig.from(new SeriesSource(0, 2, 1_000_000, rig.workspace)));
      rig.drain(
          join.probe(rig.from(new SeriesSource(0, 3, 1_000_000, rig.workspace))),
          2,
          batch -> {
            rowsAndPairs[0] += batch.rows();
            for (int row = 0; row < batch.rows(); row++) {
              rowsAndPairs[1] += batch.column(0).get(row).equals(batch.column(1).get(row)) ? 1 : 0;
            }
          });
    }
    assertThat(rowsAndPairs).containsExactly(2_000_000 - 333_334, 333_334);
  }

  private static void check(Random random, int keyCount, int leftRows, int rightRows, int values) {
    JoinSpec spec = randomSpec(random, keyCount);
    List<IntFunction<Value>> keys =
        spec.keys().stream()
            .map(key -> numbering(spec.leftTypes().get(key.left()), random))
            .toList();
    JoinModel model =
        new JoinModel(
            spec,
            rows(leftRows, keys, values, spec, random),
            rows(rightRows, keys, values, spec, random));
    List<List<Value>> expected = model.rows();
    if (expected == null) {
      assertThatThrownBy(() -> run(model, random)).hasMessageContaining("more than one row");
      return;
    }
    var actual = HashMultiset.create(run(model, random));
    var wanted = HashMultiset.create(expected);
    assertThat(Multisets.difference(wanted, actual).stream().limit(3))
        .as("missing of %s", spec)
        .isEmpty();
    assertThat(Multisets.difference(actual, wanted).stream().limit(3))
        .as("extra of %s", spec)
        .isEmpty();
  }

  private static JoinSpec randomSpec(Random random, int keyCount) {
    boolean asOf = random.nextInt(6) == 0;
    JoinKind kind = JoinKind.values()[random.nextInt(asOf ? 2 : JoinKind.values().length)];
    boolean in = kind == JoinKind.IN_MARK;
    List<DataType> types = new ArrayList<>();
    List<JoinKey> keys = new ArrayList<>();
    for (int key = 0; key < (in ? 1 : keyCount); key++) {
      types.add(KEY_TYPES.get(random.nextInt(KEY_TYPES.size())));
      keys.add(new JoinKey(key, key, !in && random.nextInt(4) == 0));
    }
    types.addAll(List.of(DataType.VARCHAR, DataType.BIGINT));
    int last = types.size() - 1;
    Expression condition =
        asOf || in || random.nextBoolean()
            ? Expression.Literal.TRUE
            : new Expression.Comparison(
                ComparisonOperator.LESS,
                new Expression.Column(last, DataType.BIGINT),
                new Expression.Column(2 * last + 1, DataType.BIGINT));
    Nearest nearest = asOf ? new Nearest(last, INEQUALITIES.get(random.nextInt(4)), last) : null;
    return new JoinSpec(kind, types, types, keys, condition, nearest);
  }

  /// Keys by number: dense or sparse, and near zero or the ends of their type.
  private static IntFunction<Value> numbering(DataType type, Random random) {
    long stride = new long[] {1, 1, 37, 1L << 40}[random.nextInt(4)];
    long base =
        new long[] {0, -100, Integer.MAX_VALUE - 50, Long.MIN_VALUE, Long.MAX_VALUE - 3}
            [random.nextInt(5)];
    double[] odd = {0.0, -0.0, Double.NaN};
    return number ->
        switch (type.kind()) {
          case VARCHAR -> Value.of("a long prefix ".repeat(number % 2) + number);
          case DOUBLE -> Value.of(number < odd.length ? odd[number] : number * 0.5);
          case DECIMAL ->
              Value.of(BigInteger.valueOf(base).add(BigInteger.valueOf(number * stride)));
          default -> Value.of(base + number * stride);
        };
  }

  /// The text follows from the number after it, so that rows which tie in an ASOF join are equal.
  private static List<List<Value>> rows(
      int count, List<IntFunction<Value>> keys, int values, JoinSpec spec, Random random) {
    boolean withNulls = random.nextBoolean();
    boolean unique = values > 1 && random.nextInt(spec.kind() == JoinKind.SINGLE ? 2 : 4) == 0;
    int first = spec.nearest() != null ? 3 : 0;
    List<List<Value>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      List<Value> cells = new ArrayList<>();
      int number = first + (unique ? row : random.nextInt(values));
      for (IntFunction<Value> key : keys) {
        cells.add(
            withNulls && random.nextInt(9 + count / 20) == 0 ? Value.NULL : key.apply(number));
        number = first + random.nextInt(2);
      }
      int measure = random.nextInt(2 * count + 5);
      boolean missing = withNulls && random.nextInt(9) == 0;
      cells.add(missing ? Value.NULL : Value.of("the measure is " + measure));
      cells.add(missing ? Value.NULL : Value.of(measure));
      rows.add(cells);
    }
    return rows;
  }

  private static List<List<Value>> run(JoinModel model, Random random) {
    JoinSpec spec = model.spec();
    try (PipelineRig rig = new PipelineRig()) {
      if (random.nextInt(3) == 0) {
        rig.workspace.memory().spillAbove(1);
      }
      HashJoin join = new HashJoin(spec, TIME, rig.workspace, new Profile());
      List<RuntimeFilter> filters = new ArrayList<>();
      for (int key = 0; key < spec.keys().size() && !spec.kind().keepsUnmatchedLeft(); key++) {
        filters.add(join.newFilter(key, key, spec.leftTypes().get(key)));
      }
      var _ =
          join.build(
              rig.from(new RowsSource(spec.rightTypes(), model.right(), random, rig.workspace)));
      Flow left = rig.from(new RowsSource(spec.leftTypes(), model.left(), random, rig.workspace));
      filters.forEach(filter -> left.through(() -> obeying(filter, rig.workspace), new Profile()));
      return rig.collect(join.probe(left), 1 + random.nextInt(PipelineRig.THREADS));
    }
  }

  /// Drops all that a scan would be free to.
  private static Operator.Instance obeying(RuntimeFilter filter, Workspace workspace) {
    DomainMatcher domain = new DomainMatcher(filter.domain(), filter.type().physical(), workspace);
    KeySet.Matcher keys =
        filter.keys() == null ? domain::match : filter.keys().newMatcher(workspace);
    SelectedBatch selected = new SelectedBatch(workspace);
    return batch -> {
      long[] inDomain = new long[Bits.words(batch.rows())];
      long[] inSet = new long[inDomain.length];
      domain.match(batch.column(filter.columnId()), inDomain);
      keys.match(batch.column(filter.columnId()), inSet);
      Bits.and(inSet, inDomain, batch.rows());
      return new Operator.Step.NeedsInput(selected.select(batch, inSet));
    };
  }
}
