package dev.sheaf.exec.memory;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// A limit on what some scopes hold together, inside the budget.
public final class MemoryCap {
  private final String owner;
  private final AtomicLong heldBytes = new AtomicLong();
  private final Set<MemoryScope> statements = ConcurrentHashMap.newKeySet();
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

  void join(MemoryScope statement) {
    statements.add(statement);
  }

  void leave(MemoryScope statement) {
    statements.remove(statement);
  }

  /// The statement that holds the most is the one to be refused. Until it asks again or ends, the
  /// others may pass the limit by half, since even one that spills needs some room to do that.
  /// Threads that ask at once may together pass it by what they ask for.
  void requireRoom(MemoryScope statement, long bytes) {
    long left = limit - heldBytes.get();
    if (bytes > left
        && (bytes - limit / 2 > left
            || statements.stream()
                .noneMatch(other -> other.heldBytes() > statement.heldBytes() + bytes))) {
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
