package dev.sheaf.exec.aggregate;

/// One thread's groups and their states.
sealed interface GroupTable permits ArrayTable, HashTable {
  KeyFormat format();

  /// Valid until groups are next looked up.
  States states();

  /// Hands over every group, perhaps more than once with a part of its rows each, and frees them.
  void drain(GroupBatch batch, Runnable consumer);
}
