package dev.sheaf.exec.warm;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.vector.Views;
import java.util.SplittableRandom;

/// Random input for every kernel, and room for its output.
public final class Workbench implements AutoCloseable {

  /// Every value is below this, so that it fits every width.
  static final int VALUE_BOUND = 100;

  static final int LONGEST_STEP = 16;

  private final MemoryBudget budget = new MemoryBudget(64 << 20);
  private final MemoryScope memory = budget.newScope();
  private final SplittableRandom random = new SplittableRandom(1);

  final int rows;
  final long output;
  final long[] outputMask;
  final int[] outputPositions;

  /// Half of the bits are set.
  final long[] mask;

  final int[] positions;

  public Workbench(int rows) {
    this.rows = rows;
    this.output = allocate(Views.BYTES);
    this.outputMask = new long[Bits.words(rows)];
    this.outputPositions = new int[rows + 16];
    this.mask = random.longs(Bits.words(rows)).toArray();
    this.positions = random.ints(rows, 0, rows).toArray();
    Bits.trim(mask, rows);
  }

  long integers(int width) {
    return integers(width, VALUE_BOUND);
  }

  long integers(int width, int bound) {
    long address = allocate(width);
    for (int row = 0; row < rows; row++) {
      Memory.putInteger(address, width, row, random.nextInt(bound));
    }
    return address;
  }

  /// Ints that rise from zero by steps of up to [#LONGEST_STEP].
  long ascending() {
    long address = allocate(Integer.BYTES);
    for (int row = 0, value = 0; row < rows; row++) {
      value += random.nextInt(1, LONGEST_STEP + 1);
      Memory.putInt(address + 4L * row, value);
    }
    return address;
  }

  long reals() {
    long address = allocate(Double.BYTES);
    for (int row = 0; row < rows; row++) {
      Memory.putDouble(address + 8L * row, random.nextDouble(1, VALUE_BOUND));
    }
    return address;
  }

  /// A string of lower-case letters for each row.
  long letters(int length) {
    long address = allocate(length);
    for (int i = 0; i < rows * length; i++) {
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
    return memory.newBuffer().reserveZeroed((rows + 64L) * width);
  }
}
