package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.MemoryScope;

/// One thread's groups and their states.
sealed interface GroupTable permits ArrayTable, OrderedTable, HashTable {
  KeyFormat format();

  /// Valid until groups are next looked up.
  States states();

  /// All that the table holds. Closing it frees the table.
  MemoryScope memory();

  /// Hands over every group, perhaps more than once with a part of its rows each, and frees them.
  void drain(GroupBatch batch, Runnable consumer);
}
