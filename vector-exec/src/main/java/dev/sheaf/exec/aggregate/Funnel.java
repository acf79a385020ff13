package dev.sheaf.exec.aggregate;

import com.google.common.math.LongMath;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Keeps the time of each row that is a step, with a bit for each step that it is, and at the end
/// follows them in order of time.
final class Funnel extends Collector {
  /// A step that a chain has already taken ends it.
  static final int DEDUPLICATION = 1;

  /// A step that comes before its turn ends the chain.
  static final int FIXED = 2;

  /// No two steps of a chain are at the same time.
  static final int INCREASE = 4;

  private final Conditions conditions;

  Funnel(AggregateCall call, List<DataType> types, Workspace workspace) {
    super(recipe(call, types.getFirst()), workspace);
    this.conditions = new Conditions(types, 1, workspace);
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    int rows = values.rows();
    IntegerVector steps = IntegerVector.unbounded(conditions.read(values), Long.BYTES, rows, null);
    records.load(Batch.of(rows, List.of(values.column(0), steps)));
    for (int row = 0; row < rows; row++) {
      if (steps.getLong(row) != 0) {
        records.write(row, append(states, groups.get(row), records.sizeOf(row)));
      }
    }
  }

  private static Recipe recipe(AggregateCall call, DataType time) {
    long unit = time.kind() == TypeKind.DATE ? 1 : 1_000_000;
    long window = LongMath.saturatedMultiply(call.parameters().get(0).asLong(), unit);
    Chains chains = new Chains(window, (int) call.parameters().get(1).asLong());
    return new Recipe(
        List.of(time, DataType.BIGINT), List.of(SortKey.ascending(0)), 1, chains, call.type());
  }

  private static final class Chains implements Finisher {
    private final long window;
    private final int mode;

    /// For each of the first `depth` steps, the latest start of a chain that has taken it.
    private final long[] starts = new long[Conditions.MAX];

    private int depth;

    Chains(long window, int mode) {
      this.window = window;
      this.mode = mode;
    }

    @Override
    public void finish(FlatVector[] columns, int from, int to, Results results, int row) {
      IntegerVector times = (IntegerVector) columns[0];
      IntegerVector masks = (IntegerVector) columns[1];
      long deepest = 0;
      depth = 0;
      for (int i = from; i < to; ) {
        long time = times.getLong(i);
        long steps = 0;
        for (; i < to && times.getLong(i) == time; i++) {
          steps |= masks.getLong(i);
        }
        while (steps != 0) {
          // Taken last to first, steps at one time cannot follow each other.
          long step = (mode & INCREASE) != 0 ? Long.highestOneBit(steps) : Long.lowestOneBit(steps);
          take(Long.numberOfTrailingZeros(step), time);
          deepest = Math.max(deepest, depth);
          steps ^= step;
        }
      }
      results.set(row, deepest);
    }

    private void take(int step, long time) {
      if (((mode & DEDUPLICATION) != 0 && step < depth) || ((mode & FIXED) != 0 && step > depth)) {
        depth = 0;
      }
      if (step == 0 || (step <= depth && time - starts[step - 1] <= window)) {
        starts[step] = step == 0 ? time : starts[step - 1];
        depth = Math.max(depth, step + 1);
      }
    }
  }
}
