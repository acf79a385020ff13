package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/// The groups of one node's part of an aggregation, as [SpilledStates], for another to merge.
public final class PartialStates implements Source {
  /// No accumulator needs more before it has seen a row.
  private static final long SCRATCH_BYTES = 64 << 20;

  private final Grouping grouping;
  private final Source groups;

  PartialStates(Grouping grouping) {
    this.grouping = grouping;
    this.groups = new GroupSource(grouping);
  }

  /// Whether a call's state is far smaller than its rows, and so is the better thing to send.
  public static boolean suit(AggregateCall call) {
    return switch (call.function()) {
      case PERCENTILE_CONT, PERCENTILE_DISC, PERCENTILE_ARRAY, MODE, HISTOGRAM, WINDOW_FUNNEL ->
          false;
      case GROUP_CONCAT, ARRAY_AGG, COLLECT_LIST, ARRAY_UNIQUE_AGG, MAP_AGG -> false;
      // These are exact up to a number of values, and each merge would add to their error.
      case APPROX_TOP_K, TOPN, TOPN_ARRAY -> false;
      default -> !call.distinct() || call.function().ignoresDuplicates();
    };
  }

  /// Of the columns that follow the keys.
  public static List<DataType> types(List<AggregateCall> calls, List<DataType> inputTypes) {
    try (MemoryBudget budget = new MemoryBudget(SCRATCH_BYTES);
        MemoryScope memory = budget.newScope()) {
      Workspace scratch = new Workspace(memory, Kernels.PLAIN);
      return SpilledStates.types(List.of(), new Accumulators(calls, inputTypes, scratch));
    }
  }

  @Override
  public int parallelism() {
    return groups.parallelism();
  }

  @Override
  public Reader open() {
    Reader reader = groups.open();
    SpilledStates states =
        new SpilledStates(
            grouping.keyTypes.size(),
            grouping.newAccumulators(grouping.workspace),
            grouping.workspace);
    return new Reader() {
      private Iterator<Batch> slices = Collections.emptyIterator();
      private long morsel;

      @Override
      public Pull next() {
        if (!slices.hasNext()) {
          Pull pull = reader.next();
          if (!(pull instanceof Pull.Rows rows)) {
            return pull;
          }
          slices = states.slicesOf((GroupBatch) rows.batch()).iterator();
          morsel = rows.morsel();
        }
        return new Pull.Rows(slices.next(), morsel);
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }
}
