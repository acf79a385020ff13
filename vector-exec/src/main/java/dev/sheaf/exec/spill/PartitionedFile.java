package dev.sheaf.exec.spill;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.stream.Stream;

/// Rows on disk, in partitions by a hash. Each level mixes the hash anew, so a partition can be
/// split again at the next, and its rows still differ in all the bits that a hash table might use.
public final class PartitionedFile {
  public static final int MAX_BITS = 8;

  private static final long LEAST_STAGED_BYTES = 64 << 10;
  private static final long MOST_STAGED_BYTES = 8 << 20;
  private static final int MOST_STAGED_ROWS = 1 << 19;

  /// A writer holds no more of a small budget than one part in this.
  private static final int BUDGET_PARTS = 256;

  private final List<DataType> types;
  private final int bits;
  private final int level;
  private final Workspace workspace;
  private final List<BatchFile> partitions;
  private final long stagedBytes;

  PartitionedFile(List<DataType> types, int bits, int level, Spill spill, Workspace workspace) {
    checkArgument(bits >= 1 && bits <= MAX_BITS);
    this.types = types;
    this.bits = bits;
    this.level = level;
    this.workspace = workspace;
    this.partitions = Stream.generate(spill::newFile).limit(1L << bits).toList();
    this.stagedBytes =
        Math.clamp(
            workspace.memory().budget().limit() / BUDGET_PARTS,
            LEAST_STAGED_BYTES,
            MOST_STAGED_BYTES);
  }

  /// Whole once every writer has been flushed.
  public List<BatchFile> partitions() {
    return partitions;
  }

  /// The same in all files of the same bits and level.
  public int partitionOf(long hash) {
    return (int) (Hashes.ofLong(hash + level * 0x9E3779B97F4A7C15L) >>> -bits);
  }

  public Writer newWriter() {
    return new Writer();
  }

  /// Collects one thread's rows for all partitions in one buffer, and deals them out when it is
  /// full.
  public final class Writer {
    private final ColumnsBuilder staged = new ColumnsBuilder(types, workspace);
    private final Buffer partitionOfRow = workspace.newBuffer();

    private Writer() {}

    /// Takes rows, with a hash for each.
    public void append(Batch batch, long[] hashes) {
      int before = staged.rows();
      long address = partitionOfRow.grow(before + batch.rows()) + before;
      for (int row = 0; row < batch.rows(); row++) {
        Memory.putByte(address + row, (byte) partitionOf(hashes[row]));
      }
      staged.append(batch);
      if (staged.heldBytes() >= stagedBytes || staged.rows() >= MOST_STAGED_ROWS) {
        flush();
      }
    }

    /// Writes what is left, and returns the writer's memory. It may be used again.
    public void flush() {
      Batch rows = staged.build();
      int[] ends = new int[partitions.size()];
      int[] order = orderByPartition(rows.rows(), ends);
      GatheredBatch gathered = new GatheredBatch(workspace);
      for (int partition = 0, from = 0; partition < ends.length; partition++) {
        while (from < ends[partition]) {
          int count = Math.min(ends[partition] - from, Batch.MAX_ROWS);
          partitions.get(partition).append(gathered.gather(rows, order, from, count));
          from += count;
        }
      }
      gathered.release();
      staged.release();
      partitionOfRow.release();
    }

    private int[] orderByPartition(int rows, int[] ends) {
      long address = partitionOfRow.address();
      for (int row = 0; row < rows; row++) {
        ends[Memory.getByte(address + row) & 0xFF]++;
      }
      for (int partition = 0, start = 0; partition < ends.length; partition++) {
        int size = ends[partition];
        ends[partition] = start;
        start += size;
      }
      int[] order = new int[rows];
      for (int row = 0; row < rows; row++) {
        order[ends[Memory.getByte(address + row) & 0xFF]++] = row;
      }
      return order;
    }
  }
}
