package dev.sheaf.store.encoding;

import dev.sheaf.exec.kernel.PlainPackKernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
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

  default Encoding encoding() {
    return switch (this) {
      case ConstantStream _ -> Encoding.CONSTANT;
      case BytePackedStream _ -> Encoding.BYTE_PACKED;
      case BitPackedStream _ -> Encoding.BIT_PACKED;
      case DeltaStream _ -> Encoding.DELTA;
      case RunLengthStream _ -> Encoding.RUN_LENGTH;
      case SparseStream _ -> Encoding.SPARSE;
      case ScaledStream _ -> Encoding.SCALED;
      case BitShuffledStream _ -> Encoding.BIT_SHUFFLED;
    };
  }

  /// The values from `from` on, in `into` or in the page itself. `count` is at least 1.
  IntegerVector read(int from, int count, VectorBuffer into, Scratch scratch);

  /// The selected rows, counted from `from`, which are not all of them.
  default IntegerVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    int count = selection.count();
    if (count * getCost() < selection.rows()) {
      int width = Math.max(Integer.BYTES, extent().width());
      long address = into.reserve(count, width);
      getAll(from, selection.positions(), count, address, width, scratch);
      return extent().vector(address, width, count);
    }
    // Rows are picked while they are still narrow, and only those are widened.
    FlatVector offsets = readOffsets(from, selection.rows(), scratch.buffer, scratch.deeper());
    if (base() == 0) {
      return (IntegerVector) into.select(offsets, selection);
    }
    IntegerVector picked = (IntegerVector) scratch.deeper().buffer.select(offsets, selection);
    return extent().rebase(picked, base(), into, scratch.kernels);
  }

  /// Writes the values at some positions, counted from `from`.
  default void getAll(int from, int[] positions, int count, long to, int width, Scratch scratch) {
    for (int i = 0; i < count; i++) {
      Memory.putInteger(to, width, i, get(from + positions[i], scratch));
    }
  }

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

  /// Tests values that are held as their distance from `base`.
  interface OffsetTest {
    void match(IntegerVector offsets, long base, long[] mask);
  }

  /// Marks the rows that pass, of at most a batch.
  default void match(int from, int count, OffsetTest test, long[] mask, Scratch scratch) {
    test.match(readOffsets(from, count, scratch.buffer, scratch.deeper()), base(), mask);
  }

  /// Decodes to `to`. A width that is too narrow gets the low bytes.
  default void readTo(int from, int count, long to, int width, Scratch scratch) {
    IntegerVector offsets = readOffsets(from, count, scratch.buffer, scratch.deeper());
    scratch.kernels.move().convert(offsets.address(), offsets.width(), count, base(), to, width);
  }
}
