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

  /// Even a statement that spills needs some room, which one that cannot may have taken. So one
  /// that stays within two thirds of the limit is refused only once all together would pass it by
  /// half. Threads that ask at once may together pass either bound by what they ask for.
  ///
  /// @param ownBytes what the statement that asks holds
  void requireRoom(long ownBytes, long bytes) {
    long grace = bytes <= limit / 3 * 2 - ownBytes ? limit / 2 : 0;
    if (bytes - grace > limit - heldBytes.get()) {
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
