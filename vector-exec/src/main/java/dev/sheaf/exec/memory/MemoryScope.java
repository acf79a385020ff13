package dev.sheaf.exec.memory;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The memory and spilled bytes of one statement or task. Closing it releases whatever it still
/// holds, so a failure anywhere leaks nothing. Safe for many threads.
public final class MemoryScope implements AutoCloseable {
  /// However little is free, an operator may hold one part in this many of the limit.
  private static final int LEAST_SHARE = 256;

  private final MemoryBudget budget;
  private final @Nullable MemoryScope parent;
  private final MemoryScope root;
  private final SpillFile spillFile;
  private final @Nullable MemoryCap cap;
  private final Set<Block> blocks = Collections.newSetFromMap(new IdentityHashMap<>(8));
  private final Set<MemoryScope> children = ConcurrentHashMap.newKeySet(1);
  private final Deque<Runnable> cleanups = new ArrayDeque<>();
  private final AtomicLong heldBytes = new AtomicLong();
  private final AtomicLong peakBytes = new AtomicLong();
  private volatile long spillLimit = Long.MAX_VALUE;
  private long ownBytes;
  private long reservedBytes;
  private boolean closed;

  MemoryScope(
      MemoryBudget budget,
      @Nullable MemoryScope parent,
      SpillFile spillFile,
      @Nullable MemoryCap cap) {
    this.cap = cap;
    this.budget = budget;
    this.parent = parent;
    this.root = parent == null ? this : parent.root;
    this.spillFile = spillFile;
  }

  public MemoryBudget budget() {
    return budget;
  }

  /// A part of this scope that may be closed before it, and is closed with it otherwise.
  public synchronized MemoryScope newChild() {
    checkState(!closed, "Memory was asked of a closed scope");
    MemoryScope child = new MemoryScope(budget, this, spillFile, cap);
    children.add(child);
    return child;
  }

  /// An empty buffer, which costs nothing until it is used.
  public Buffer newBuffer() {
    return new Buffer(this);
  }

  /// The statement's one file, which lasts until its outermost scope closes.
  public SpillFile spillFile() {
    return spillFile;
  }

  /// Has the statement's operators spill as if the budget had only `bytes`, and served nothing
  /// else. No request is refused for it, so a limit of one byte spills all that can be.
  public void spillAbove(long bytes) {
    root.spillLimit = bytes;
  }

  /// How much an operator whose memory is this scope may hold: half of what all others leave.
  ///
  /// So it spills only once it holds more than is free. Any `n` that grow at once settle at one
  /// part in `n + 1` each, and there is always room for one more, and for work that cannot spill.
  public long allowance() {
    long held = heldBytes();
    return Math.min(
        Math.min(share(budget.limit(), budget.committed() - held), allowanceUnderCap()),
        share(root.spillLimit, root.heldBytes() - held));
  }

  /// Likewise, counting only the scopes that have the same cap. Without one, it has no bound.
  public long allowanceUnderCap() {
    return cap == null ? Long.MAX_VALUE : share(cap.limit(), cap.heldBytes() - heldBytes());
  }

  private static long share(long limit, long heldByOthers) {
    return Math.max((limit - Math.max(0, heldByOthers)) / 2, limit / LEAST_SHARE);
  }

  /// Counts heap memory against the budget until [#unreserve] or [#close].
  public void reserve(long bytes) {
    requireRoom(bytes);
    budget.take(bytes);
    synchronized (this) {
      if (closed) {
        budget.giveBack(bytes);
        throw new IllegalStateException("Memory was asked of a closed scope");
      }
      reservedBytes += bytes;
      hold(bytes);
    }
  }

  public synchronized void unreserve(long bytes) {
    if (!closed) {
      budget.giveBack(bytes);
      reservedBytes -= bytes;
      hold(-bytes);
    }
  }

  /// Runs `cleanup` when the scope closes, in reverse order of registration.
  public synchronized void onClose(Runnable cleanup) {
    cleanups.push(cleanup);
  }

  /// Includes what the children hold.
  public long heldBytes() {
    return heldBytes.get();
  }

  public long peakBytes() {
    return peakBytes.get();
  }

  /// No thread may still be using the scope's memory.
  @Override
  public synchronized void close() {
    try {
      while (!cleanups.isEmpty()) {
        cleanups.pop().run();
      }
      children.forEach(MemoryScope::close);
    } finally {
      // A cleanup that fails must not keep the others from running, or the memory from returning.
      if (cleanups.isEmpty() && children.isEmpty()) {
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
    budget.giveBack(reservedBytes);
    reservedBytes = 0;
    hold(-ownBytes);
    if (parent == null) {
      spillFile.close();
    } else {
      parent.children.remove(this);
    }
  }

  Block allocate(long bytes) {
    requireRoom(bytes);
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

  private void requireRoom(long bytes) {
    if (cap != null) {
      cap.requireRoom(root.heldBytes(), bytes);
    }
  }

  private void hold(long bytes) {
    ownBytes += bytes;
    if (cap != null) {
      cap.hold(bytes);
    }
    budget.commit(bytes);
    for (MemoryScope scope = this; scope != null; scope = scope.parent) {
      scope.peakBytes.accumulateAndGet(scope.heldBytes.addAndGet(bytes), Math::max);
    }
  }
}
