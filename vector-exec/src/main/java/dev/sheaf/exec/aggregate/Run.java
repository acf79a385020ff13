package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.vector.Workspace;

/// The rows of a full hash table, set aside without gaps and in order of partition, which is the
/// top bits of their hash. The groups of one partition can be merged without looking at any other.
final class Run {
  static final int PARTITION_BITS = 8;
  static final int PARTITIONS = 1 << PARTITION_BITS;

  private final Buffer memory;
  private final int rowBytes;
  private final int[] starts = new int[PARTITIONS + 2];

  Run(Slots table, Buffer scratch, Workspace workspace) {
    this.memory = workspace.newBuffer();
    this.rowBytes = table.rowBytes();
    long address = memory.reserve((long) table.size() * rowBytes);
    Groups slots = table.occupied(0, table.capacity(), scratch);
    for (int i = 0; i < slots.count(); i++) {
      starts[partitionOf(table.hashOf(table.row(slots.get(i)))) + 2]++;
    }
    for (int partition = 2; partition < starts.length; partition++) {
      starts[partition] += starts[partition - 1];
    }
    for (int i = 0; i < slots.count(); i++) {
      long row = table.row(slots.get(i));
      int position = starts[partitionOf(table.hashOf(row)) + 1]++;
      table.copyRow(row, address + (long) position * rowBytes);
    }
  }

  int rows() {
    return start(PARTITIONS);
  }

  /// The first row of a partition, which is also the end of the one before.
  int start(int partition) {
    return starts[partition];
  }

  long row(int index) {
    return memory.address() + (long) index * rowBytes;
  }

  void release() {
    memory.release();
  }

  private static int partitionOf(long hash) {
    return (int) (hash >>> (Long.SIZE - PARTITION_BITS));
  }
}
