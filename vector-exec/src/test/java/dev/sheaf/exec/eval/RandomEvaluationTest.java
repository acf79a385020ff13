package dev.sheaf.exec.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Random expressions, over every encoding and both kinds of kernel, against [Reference].
class RandomEvaluationTest {
  private static final int EXPRESSIONS = Integer.getInteger("sheaf.expressions", 1200);
  private static final int DISTINCT_ROWS = 12;
  private static final StatementTime TIME = StatementTime.now(ZoneOffset.ofHours(3));

  private final MemoryBudget budget = new MemoryBudget(1 << 28);

  @AfterEach
  void nothingLeaks() {
    assertThat(budget.used()).isZero();
    budget.close();
  }

  @Test
  void batchesAgreeWithTheReference() {
    int compared = 0;
    for (int seed = 0; seed < EXPRESSIONS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Expression expression;
      try {
        expression = new RandomExpressions(random).any(1 + seed % 4);
      } catch (SheafException e) {
        assertThat(e).hasMessageContaining("more than 38 decimal places");
        continue;
      }
      try (MemoryScope memory = budget.newScope()) {
        Workspace workspace = new Workspace(memory, seed % 3 == 0 ? Kernels.PLAIN : Kernels.SIMD);
        Evaluator evaluator = new Evaluator(List.of(expression), TIME, workspace);
        for (int batch = 0; batch < 3; batch++) {
          compared += checkBatch(expression, evaluator, random, workspace) ? 1 : 0;
        }
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + ": " + expression.toSql(index -> "c" + index), e);
      }
    }
    assertThat(compared).isGreaterThan(2 * EXPRESSIONS);
  }

  /// Rows that fail are left out of the batch, but their values stay in its dictionaries.
  private boolean checkBatch(
      Expression expression, Evaluator evaluator, SplittableRandom random, Workspace workspace) {
    List<List<Value>> rows = randomRows(random);
    Map<Integer, Value> expected = new TreeMap<>();
    for (int row = 0; row < rows.size(); row++) {
      try {
        expected.put(row, new Reference(rows.get(row), TIME).of(expression));
      } catch (SheafException e) {
        assertThat(e.code()).isIn(ErrorCode.INVALID_VALUE, ErrorCode.NUMERIC_OVERFLOW);
        Batch alone = encode(rows, new int[] {row}, random, workspace);
        assertThatThrownBy(() -> evaluator.evaluate(alone).column(0), "%s for %s", e, rows.get(row))
            .isInstanceOf(SheafException.class);
      }
    }
    if (expected.isEmpty()) {
      return false;
    }
    List<Integer> usable = List.copyOf(expected.keySet());
    // Skewed, so that some branches are reached by very few rows.
    int rarity = random.nextBoolean() ? 1 : 100;
    int[] picks =
        IntStream.range(0, 1 + random.nextInt(random.nextBoolean() ? 5 : 700))
            .map(_ -> usable.get(random.nextInt(rarity) == 0 ? random.nextInt(usable.size()) : 0))
            .toArray();
    Vector actual = evaluator.evaluate(encode(rows, picks, random, workspace)).column(0);
    assertThat(actual.length()).isEqualTo(picks.length);
    for (int row = 0; row < picks.length; row++) {
      if (!actual.get(row).equals(expected.get(picks[row]))) {
        assertThat(actual.get(row))
            .as("row %s", rows.get(picks[row]))
            .isEqualTo(expected.get(picks[row]));
      }
    }
    checkShape(actual, expression.type());
    return true;
  }

  private static List<List<Value>> randomRows(SplittableRandom random) {
    RandomExpressions values = new RandomExpressions(random);
    List<List<Value>> rows =
        Stream.<List<Value>>generate(ArrayList::new).limit(DISTINCT_ROWS).toList();
    for (DataType type : RandomExpressions.COLUMNS) {
      int bits = values.pick(List.of(0, 3, 7, 15, 33, 62, 127));
      boolean hasNulls = random.nextBoolean();
      rows.forEach(
          row ->
              row.add(hasNulls && random.nextInt(4) == 0 ? Value.NULL : values.value(type, bits)));
    }
    return rows;
  }

  private static Batch encode(
      List<List<Value>> rows, int[] picks, SplittableRandom random, Workspace workspace) {
    List<Vector> columns = new ArrayList<>();
    for (DataType type : RandomExpressions.COLUMNS) {
      List<Value> pool = rows.stream().map(row -> row.get(columns.size())).toList();
      FlatVector all = VectorBuilder.of(type.physical(), pool, workspace);
      FlatVector flat = workspace.newVectorBuffer().gather(all, picks, picks.length);
      columns.add(
          switch (random.nextInt(5)) {
            case 0 -> {
              List<Value> codes = IntStream.range(0, pool.size()).mapToObj(Value::of).toList();
              FlatVector picked =
                  workspace
                      .newVectorBuffer()
                      .gather(
                          VectorBuilder.of(PhysicalType.INTEGER, codes, workspace),
                          picks,
                          picks.length);
              yield new DictionaryVector(
                  new Dictionary(all.at(all.address(), all.length(), null), false),
                  (IntegerVector) picked.at(picked.address(), picks.length, flat.validity()));
            }
            case 1 ->
                Arrays.stream(picks).mapToObj(pool::get).distinct().count() == 1
                    ? new ConstantVector(flat.slice(0, 1), picks.length)
                    : flat;
            case 2 ->
                flat instanceof IntegerVector integers ? withoutBounds(integers, workspace) : flat;
            case 3 -> type.isWide() ? workspace.newVectorBuffer().widen(flat) : flat;
            default -> flat;
          });
    }
    return Batch.of(picks.length, columns);
  }

  private static IntegerVector withoutBounds(IntegerVector vector, Workspace workspace) {
    long address = workspace.newVectorBuffer().resize(vector, Long.BYTES).address();
    return IntegerVector.unbounded(address, Long.BYTES, vector.length(), vector.validity());
  }

  private static void checkShape(Vector vector, DataType type) {
    switch (vector) {
      case ConstantVector constant -> checkShape(constant.value(), type);
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) -> {
        checkShape(dictionary.entries(), type);
        checkShape(codes, DataType.INT);
        assertThat(codes.min()).isNotNegative();
        assertThat(codes.max()).isLessThan(dictionary.size());
      }
      case IntegerVector integers -> {
        IntegerVector tight = integers.tightened(Kernels.PLAIN);
        assertThat(List.of(integers.min(), tight.min(), tight.max(), integers.max())).isSorted();
        assertThat(IntegerVector.widthFor(integers.min(), integers.max()))
            .isLessThanOrEqualTo(integers.width());
      }
      case WideVector _ -> assertThat(type.isWide()).isTrue();
      case RealVector _ -> assertThat(type.physical()).isEqualTo(PhysicalType.REAL);
      case BytesVector _ -> assertThat(type.physical()).isEqualTo(PhysicalType.BYTES);
    }
  }

  @Test
  void columnDomainsHoldJustTheRowsThatPass() {
    int found = 0;
    for (int seed = 0; seed < 4 * EXPRESSIONS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Expression condition;
      try {
        condition =
            new ConstantFolder(TIME).fold(new RandomExpressions(random).condition(1 + seed % 3));
      } catch (SheafException _) {
        continue;
      }
      ColumnDomain domain = ColumnDomain.of(condition, TIME).orElse(null);
      found += domain == null ? 0 : 1;
      for (List<Value> row : domain == null ? List.<List<Value>>of() : randomRows(random)) {
        boolean inside = domain.domain().contains(row.get(domain.column().index()));
        Optional<Boolean> passes =
            Speculation.attempt(
                () -> new Reference(row, TIME).of(condition).equals(Value.of(true)));
        if (passes.isPresent() && (domain.exact() || !inside)) {
          assertThat(inside).as("Seed %d: %s for %s", seed, condition, row).isEqualTo(passes.get());
        }
      }
    }
    assertThat(found).isGreaterThan(EXPRESSIONS / 2);
  }
}
