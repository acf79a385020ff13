package dev.sheaf.exec.scan;

import dev.sheaf.exec.vector.Workspace;
import java.util.Comparator;

/// A join's keys as a filter of a scan, for one thread. The join tests every row again, so while
/// the filter removes few rows it is tried on only some batches.
public final class KeyFilter {
  public static final Comparator<KeyFilter> MOST_SELECTIVE_FIRST =
      Comparator.comparingDouble(filter -> filter.passing);

  private static final double WORTHWHILE = 0.75;
  private static final int RESTING_BATCHES = 31;

  public final int columnId;
  public final KeySet.Matcher matcher;

  /// The share of rows that have passed lately.
  private double passing = 0.5;

  private int resting;

  public KeyFilter(int columnId, KeySet keys, Workspace workspace) {
    this.columnId = columnId;
    this.matcher = keys.newMatcher(workspace);
  }

  /// Whether to test the next batch.
  public boolean isDue() {
    return resting == 0 || --resting == 0;
  }

  public void record(int tested, int passed) {
    passing = (passing + (double) passed / tested) / 2;
    resting = passing > WORTHWHILE ? RESTING_BATCHES : 0;
  }
}
