package dev.sheaf.perf.kernel;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Views;
import java.util.SplittableRandom;

/// A batch's worth of random input for every kernel, and room for its output.
final class Workbench implements AutoCloseable {
  static final int ROWS = Batch.MAX_ROWS;

  /// Every value is below this, so that it fits every width.
  static final int VALUE_BOUND = 100;

  private final MemoryBudget budget = new MemoryBudget(64 << 20);
  private final MemoryScope memory = budget.newScope();
  private final SplittableRandom random = new SplittableRandom(1);

  final long output = allocate(Views.BYTES);
  final long[] outputMask = new long[Bits.words(ROWS)];
  final int[] outputPositions = new int[ROWS + 16];

  /// Half of the bits are set.
  final long[] mask = random.longs(Bits.words(ROWS)).toArray();

  final int[] positions = random.ints(ROWS, 0, ROWS).toArray();

  long integers(int width) {
    long address = allocate(width);
    for (int row = 0; row < ROWS; row++) {
      Memory.putInteger(address, width, row, random.nextInt(VALUE_BOUND));
    }
    return address;
  }

  long reals() {
    long address = allocate(Double.BYTES);
    for (int row = 0; row < ROWS; row++) {
      Memory.putDouble(address + 8L * row, random.nextDouble(1, VALUE_BOUND));
    }
    return address;
  }

  /// A string of lower-case letters for each row.
  long letters(int length) {
    long address = allocate(length);
    for (int i = 0; i < ROWS * length; i++) {
      Memory.putByte(address + i, (byte) random.nextInt('a', 'z' + 1));
    }
    return address;
  }

  @Override
  public void close() {
    memory.close();
    budget.close();
  }

  private long allocate(int width) {
    return memory.newBuffer().reserveZeroed((long) ROWS * width);
  }
}
