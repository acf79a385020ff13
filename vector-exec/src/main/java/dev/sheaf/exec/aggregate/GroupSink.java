package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.pipeline.Sink;
import dev.sheaf.exec.vector.Batch;
import java.io.Writer;
import java.util.List;

/// Feeds each batch to one or more groupings.
final class GroupSink implements Sink {
  private final List<Target> targets;
  private int writers;

  /// @param keys the positions in the batch of the grouping's keys
  /// @param filter the rows that the grouping sees at all, as in [AggregateCall]
  record Target(
      Grouping grouping,
      List<Integer> keys,
      List<Accumulators.Feed> feeds,
      int filter,
      StateColumns states) {
    Target(Grouping grouping, List<Integer> keys, List<Accumulators.Feed> feeds, int filter) {
      this(grouping, keys, feeds, filter, StateColumns.NONE);
    }
  }

  GroupSink(List<Target> targets) {
    this.targets = targets;
  }

  @Override
  public Writer open() {
    int index = writers++;
    List<Grouper> groupers = targets.stream().map(each -> each.grouping.grouper(index)).toList();
    return new Writer() {
      @Override
      public Push push(Batch batch) {
        for (int i = 0; i < targets.size(); i++) {
          groupers.get(i).add(batch, targets.get(i));
          groupers.get(i).spillIfDue();
        }
        return Push.NEEDS_INPUT;
      }

      // Done here, it is done in parallel.
      @Override
      public void finish() {
        groupers.forEach(Grouper::settle);
      }
    };
  }
}
