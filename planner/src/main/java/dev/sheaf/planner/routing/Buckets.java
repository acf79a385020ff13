package dev.sheaf.planner.routing;

/// Picks a row's bucket from the [Hashes] of its bucket columns. Stored rows depend on it, so it
/// never changes.
final class Buckets {
  private Buckets() {}

  /// The multiplication keeps a tablet's rows from sharing the upper bits of their hashes, which
  /// bloom filters and hash tables rely on being spread.
  static int of(long rowHash, int buckets) {
    return (int) Math.unsignedMultiplyHigh(rowHash * 0xD6E8FEB86659FD93L, buckets);
  }
}
