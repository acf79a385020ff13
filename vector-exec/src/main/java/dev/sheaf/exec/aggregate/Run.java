package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;

/// The rows of a full hash table, set aside in order of partition, which is the top bits of their
/// hash. The groups of one partition can be merged without looking at any other.
///
/// A large run lies in several sections, each of which is freed as soon as it has been merged.
final class Run {
  private static final int PARTITION_BITS = 8;
  static final int PARTITIONS = 1 << PARTITION_BITS;

  private static final long SECTION_BYTES = 128 << 10;
  private static final int MAX_SECTIONS = 16;

  private final Buffer[] sections;
  private final AtomicIntegerArray partitionsLeft;
  private final int sectionPartitions;
  private final int rowBytes;
  private final int[] starts = new int[PARTITIONS + 1];

  /// Rows side by side.
  record Piece(long address, int rows) {}

  /// Copies rows that lie side by side.
  ///
  /// @param partitions a byte for each
  Run(long rows, int count, int rowBytes, long partitions, Workspace workspace) {
    this.rowBytes = rowBytes;
    long bytes = (long) count * rowBytes;
    this.sections =
        new Buffer[Integer.highestOneBit(Math.clamp(bytes / SECTION_BYTES, 1, MAX_SECTIONS))];
    this.sectionPartitions = PARTITIONS / sections.length;
    this.partitionsLeft = new AtomicIntegerArray(sections.length);
    for (int row = 0; row < count; row++) {
      starts[(Memory.getByte(partitions + row) & 0xFF) + 1]++;
    }
    for (int partition = 1; partition < starts.length; partition++) {
      starts[partition] += starts[partition - 1];
    }
    for (int section = 0; section < sections.length; section++) {
      int first = section * sectionPartitions;
      sections[section] = workspace.newBuffer();
      sections[section].reserve((long) rows(first, first + sectionPartitions) * rowBytes);
      partitionsLeft.set(section, sectionPartitions);
    }
    long[] next = new long[PARTITIONS];
    Arrays.setAll(next, this::addressOf);
    for (int row = 0; row < count; row++) {
      int partition = Memory.getByte(partitions + row) & 0xFF;
      HashedRows.copyRow(rows + (long) row * rowBytes, next[partition], rowBytes);
      next[partition] += rowBytes;
    }
  }

  static byte partitionOf(long hash) {
    return (byte) (hash >>> -PARTITION_BITS);
  }

  int rows() {
    return starts[PARTITIONS];
  }

  int rows(int firstPartition, int endPartition) {
    return starts[endPartition] - starts[firstPartition];
  }

  long addressOf(int partition) {
    int section = partition / sectionPartitions;
    return sections[section].address()
        + (long) rows(section * sectionPartitions, partition) * rowBytes;
  }

  /// Hands over the rows of some partitions, in pieces no longer than a batch. Each partition is
  /// taken once, by any thread.
  void take(int firstPartition, int endPartition, Consumer<Piece> consumer) {
    for (int first = firstPartition, end; first < endPartition; first = end) {
      int section = first / sectionPartitions;
      end = Math.min(endPartition, (section + 1) * sectionPartitions);
      long address = addressOf(first);
      for (int from = 0, rows = rows(first, end); from < rows; from += Batch.MAX_ROWS) {
        consumer.accept(
            new Piece(address + (long) from * rowBytes, Math.min(Batch.MAX_ROWS, rows - from)));
      }
      if (partitionsLeft.addAndGet(section, first - end) == 0) {
        sections[section].release();
      }
    }
  }
}
