package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.PlainPackKernels;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import org.jspecify.annotations.Nullable;

/// Encoded integers in a cached page. Every kind of page is made of these, and they nest.
sealed interface IntegerStream
    permits ConstantStream,
        BytePackedStream,
        BitPackedStream,
        DeltaStream,
        RunLengthStream,
        SparseStream,
        ScaledStream,
        BitShuffledStream {

  int BLOCK = PlainPackKernels.BLOCK_VALUES;

  static IntegerStream parse(Input in, int count) {
    Encoding encoding = Encoding.values()[in.getByte()];
    Extent extent = new Extent(in.getLong(), in.getLong());
    return switch (encoding) {
      case CONSTANT -> new ConstantStream(extent);
      case BYTE_PACKED -> BytePackedStream.parse(in, count, extent);
      case BIT_PACKED -> BitPackedStream.parse(in, count, extent);
      case DELTA -> DeltaStream.parse(in, count, extent);
      case RUN_LENGTH -> RunLengthStream.parse(in, extent);
      case SPARSE -> SparseStream.parse(in, count, extent);
      case SCALED -> ScaledStream.parse(in, count, extent);
      case BIT_SHUFFLED -> BitShuffledStream.parse(in, count, extent);
    };
  }

  static int blocks(int count) {
    return Math.ceilDiv(count, BLOCK);
  }

  Extent extent();

  /// The values from `from` on, in `into` or in the page itself. `count` is at least 1.
  IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch);

  default long get(int index, Scratch scratch) {
    return read(index, 1, scratch.buffer, scratch.deeper()).getLong(0);
  }

  /// Bounds of some rows that are tighter than [#extent], if they are known without decoding.
  default @Nullable Extent extentOf(int from, int count) {
    return null;
  }

  /// How many values [#read] decodes in the time of one [#get].
  default int getCost() {
    return 2 * BLOCK;
  }

  /// What [#readOffsets] leaves out of each value.
  default long base() {
    return 0;
  }

  /// The values less [#base], which may be narrower and quicker to get: enough for a filter.
  default IntegerVector readOffsets(int from, int count, VectorBuffer into, Scratch scratch) {
    return read(from, count, into, scratch);
  }

  /// Decodes to longs at `to`.
  default void readLongs(int from, int count, long to, Scratch scratch) {
    IntegerVector offsets = readOffsets(from, count, scratch.buffer, scratch.deeper());
    scratch.kernels.move().convert(offsets.address(), offsets.width(), count, base(), to, 8);
  }
}
