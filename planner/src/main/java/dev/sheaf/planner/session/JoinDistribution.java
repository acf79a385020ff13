package dev.sheaf.planner.session;

/// How the rows that a join pairs come to be on one node.
public enum JoinDistribution {
  /// Whichever is thought to move the least.
  AUTO,
  /// They are there already.
  COLOCATED,
  /// Every node gets the whole right input.
  BROADCAST,
  /// One input goes to where the other's buckets are.
  BUCKET_SHUFFLE,
  /// Both go by the hash of their keys.
  SHUFFLE
}
