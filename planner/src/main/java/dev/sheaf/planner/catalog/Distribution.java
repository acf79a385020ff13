package dev.sheaf.planner.catalog;

import java.util.List;

/// How a partition's rows are spread over its tablets.
///
/// @param columnIds the columns to hash, or none for random buckets
/// @param buckets 0 leaves the number to Sheaf
public record Distribution(List<Integer> columnIds, int buckets) {
  public static final int MAX_BUCKETS = 1024;
  public static final Distribution DEFAULT = new Distribution(List.of(), 0);

  private static final int AUTOMATIC_HASH_BUCKETS = 4;
  private static final long TABLET_BYTES = 1L << 30;

  public boolean hashes() {
    return !columnIds.isEmpty();
  }

  /// All cores scan one tablet together, so a small partition needs only hashed buckets, which
  /// prune.
  ///
  /// @param expectedBytes how large the partition is likely to get
  public int bucketsFor(long expectedBytes) {
    if (buckets > 0) {
      return buckets;
    }
    return Math.clamp(
        Math.ceilDiv(expectedBytes, TABLET_BYTES),
        hashes() ? AUTOMATIC_HASH_BUCKETS : 1,
        MAX_BUCKETS);
  }
}
