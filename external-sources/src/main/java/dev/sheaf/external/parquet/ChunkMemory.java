package dev.sheaf.external.parquet;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;

/// What it takes to read one column, kept from each row group for the next.
final class ChunkMemory {
  final Kernels kernels;
  final HeapBytes stored;
  final HeapBytes decompressed;
  final VectorBuffer dictionary;

  /// A batch's values without its NULLs, and then with them.
  final VectorBuffer dense;

  final VectorBuffer spread;
  final long[] validity = new long[Bits.words(Batch.MAX_ROWS)];

  ChunkMemory(Workspace workspace) {
    this.kernels = workspace.kernels();
    this.stored = new HeapBytes(workspace.memory());
    this.decompressed = new HeapBytes(workspace.memory());
    this.dictionary = workspace.newVectorBuffer();
    this.dense = workspace.newVectorBuffer();
    this.spread = workspace.newVectorBuffer();
  }

  /// A reusable array that counts against the budget.
  static final class HeapBytes {
    private final MemoryScope scope;
    private byte[] array = new byte[0];

    HeapBytes(MemoryScope scope) {
      this.scope = scope;
    }

    /// Room for `length` bytes, and for [PackedBits] to read past them.
    byte[] reserve(int length) {
      if (array.length < length + PackedBits.SLACK) {
        int capacity = length + length / 8 + PackedBits.SLACK;
        scope.reserve(capacity - array.length);
        array = new byte[capacity];
      }
      return array;
    }
  }
}
