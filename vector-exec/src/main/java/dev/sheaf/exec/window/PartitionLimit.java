package dev.sheaf.exec.window;

import static com.google.common.base.Preconditions.checkArgument;

/// Tells a window that only the rows whose `ranking` is at most `count` are wanted. It may drop any
/// of the others, so its calls must all be of `row_number`, `rank` or `dense_rank`, and the filter
/// on the ranking must still follow it.
public record PartitionLimit(WindowFunction ranking, long count) {
  public PartitionLimit {
    checkArgument(ranking.isRanking() && count >= 1);
  }
}
