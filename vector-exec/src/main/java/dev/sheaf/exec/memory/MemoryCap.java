package dev.sheaf.exec.memory;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.concurrent.atomic.AtomicLong;

/// A limit on what some scopes hold together, inside the budget.
public final class MemoryCap {
  private final String owner;
  private final AtomicLong heldBytes = new AtomicLong();
  private volatile long limit;

  /// @param owner what a message calls those who share it
  public MemoryCap(String owner, long limit) {
    this.owner = owner;
    this.limit = limit;
  }

  public void setLimit(long bytes) {
    limit = bytes;
  }

  long limit() {
    return limit;
  }

  long heldBytes() {
    return heldBytes.get();
  }

  /// Threads that ask at once may together pass the limit by what they ask for.
  void requireRoom(long bytes) {
    if (bytes > limit - heldBytes.get()) {
      throw new SheafException(
          ErrorCode.OUT_OF_MEMORY,
          "The statement needs more memory than is left of the %d MiB of %s"
              .formatted(limit >> 20, owner));
    }
  }

  void hold(long bytes) {
    heldBytes.addAndGet(bytes);
  }
}
