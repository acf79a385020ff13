package dev.sheaf.exec.memory;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;

/// The memory of one statement or task. Closing it releases whatever it still holds, so a failure
/// anywhere leaks nothing. Safe for many threads.
public final class MemoryScope implements AutoCloseable {
  private final MemoryBudget budget;
  private final Set<Block> blocks = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Runnable> cleanups = new ArrayDeque<>();
  private long reservedBytes;
  private long heldBytes;
  private long peakBytes;
  private boolean closed;

  MemoryScope(MemoryBudget budget) {
    this.budget = budget;
  }

  public MemoryBudget budget() {
    return budget;
  }

  /// An empty buffer, which costs nothing until it is used.
  public Buffer newBuffer() {
    return new Buffer(this);
  }

  /// Counts heap memory against the budget until [#unreserve] or [#close].
  public void reserve(long bytes) {
    budget.reserve(bytes);
    synchronized (this) {
      if (closed) {
        budget.unreserve(bytes);
        throw new IllegalStateException("Memory was asked of a closed scope");
      }
      reservedBytes += bytes;
      hold(bytes);
    }
  }

  public synchronized void unreserve(long bytes) {
    if (!closed) {
      budget.unreserve(bytes);
      reservedBytes -= bytes;
      hold(-bytes);
    }
  }

  /// Runs `cleanup` when the scope closes, in reverse order of registration.
  public synchronized void onClose(Runnable cleanup) {
    cleanups.push(cleanup);
  }

  public synchronized long heldBytes() {
    return heldBytes;
  }

  public synchronized long peakBytes() {
    return peakBytes;
  }

  /// No thread may still be using the scope's memory.
  @Override
  public synchronized void close() {
    try {
      while (!cleanups.isEmpty()) {
        cleanups.pop().run();
      }
    } finally {
      // A cleanup that fails must not keep the others from running, or the memory from returning.
      if (cleanups.isEmpty()) {
        releaseAll();
      } else {
        close();
      }
    }
  }

  private void releaseAll() {
    closed = true;
    blocks.forEach(budget::release);
    blocks.clear();
    budget.unreserve(reservedBytes);
    reservedBytes = 0;
    heldBytes = 0;
  }

  Block allocate(long bytes) {
    Block block = budget.allocate(bytes);
    synchronized (this) {
      if (closed) {
        budget.release(block);
        throw new IllegalStateException("Memory was asked of a closed scope");
      }
      blocks.add(block);
      hold(block.capacity());
    }
    return block;
  }

  synchronized void release(Block block) {
    if (blocks.remove(block)) {
      budget.release(block);
      hold(-block.capacity());
    }
  }

  private void hold(long bytes) {
    heldBytes += bytes;
    peakBytes = Math.max(peakBytes, heldBytes);
  }
}
