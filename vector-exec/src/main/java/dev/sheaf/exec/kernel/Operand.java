package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// The input of a kernel: values side by side, or one that repeats. With this, one loop serves
/// vectors and constants alike.
///
/// @param offsetMask all ones, or zero to stay at the start
public record Operand(long address, long offsetMask) {
  /// The bytes that a repeating value must fill.
  public static final int REPEATED_BYTES = Memory.SLACK;

  public static Operand of(long address) {
    return new Operand(address, -1);
  }

  public static Operand repeating(long address) {
    return new Operand(address, 0);
  }

  /// Where the value is that would lie so many bytes from the start.
  public long at(long offset) {
    return address + (offset & offsetMask);
  }
}
