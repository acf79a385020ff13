package dev.sheaf.exec.memory;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/// The one limit on a node's queries, loads and caches, and the allocator that enforces it.
///
/// Released blocks are kept for reuse, since touching fresh pages costs more than most operators
/// do. They still count against the limit, and are the first thing to go when it is reached; then
/// the caches shrink; only then is a request refused.
public final class MemoryBudget implements AutoCloseable {
  private static final long SMALLEST_BLOCK = 256;

  /// More than any machine has. Larger sizes would overflow as they are rounded up.
  private static final long LARGEST_BLOCK = 1L << 62;

  private static final int CACHE_LINE = 64;

  private final long limit;
  private final SpillFolder spillFolder;
  private final AtomicLong committedBytes = new AtomicLong();
  private final List<Reclaimer> reclaimers = new CopyOnWriteArrayList<>();
  private final NavigableMap<Long, Deque<Block>> idleByCapacity = new TreeMap<>();
  private long usedBytes;
  private long idleBytes;

  /// A cache that can give memory back.
  public interface Reclaimer {
    /// Releases something to the budget, or returns false if it has nothing to spare.
    boolean reclaim();
  }

  /// A budget that spills to the system's folder for temporary files.
  public MemoryBudget(long limit) {
    this(limit, SpillFolder.temporary());
  }

  public MemoryBudget(long limit, SpillFolder spillFolder) {
    this.limit = limit;
    this.spillFolder = spillFolder;
  }

  public long limit() {
    return limit;
  }

  /// The bytes now on loan, to caches too.
  public synchronized long used() {
    return usedBytes;
  }

  /// The bytes that scopes hold or that are reserved: those that no cache would give back.
  public long committed() {
    return committedBytes.get();
  }

  public void addReclaimer(Reclaimer reclaimer) {
    reclaimers.add(reclaimer);
  }

  public void removeReclaimer(Reclaimer reclaimer) {
    reclaimers.remove(reclaimer);
  }

  public MemoryScope newScope() {
    return newScope(null);
  }

  /// One that also counts against `cap`, unless that is null.
  public MemoryScope newScope(@Nullable MemoryCap cap) {
    return new MemoryScope(this, null, new SpillFile(spillFolder), cap);
  }

  public Block allocate(long bytes) {
    long capacity = sizeClass(bytes);
    Block reused = takeIdle(capacity);
    if (reused != null) {
      return reused;
    }
    take(capacity);
    try {
      // Aligned, so that no SIMD store straddles two cache lines. The word before remembers where
      // the allocation starts.
      long start = MemoryUtil.allocateMemory(capacity + CACHE_LINE + Memory.SLACK);
      long address = (start + CACHE_LINE) & -CACHE_LINE;
      Memory.putLong(address - Long.BYTES, start);
      return new Block(address, capacity);
    } catch (OutOfMemoryError e) {
      giveBack(capacity);
      throw new SheafException(
          ErrorCode.OUT_OF_MEMORY, "The machine has less free memory than --memory promises", e);
    }
  }

  public synchronized void release(Block block) {
    usedBytes -= block.capacity();
    idleBytes += block.capacity();
    idleByCapacity.computeIfAbsent(block.capacity(), _ -> new ArrayDeque<>()).push(block);
  }

  /// Counts memory that lives elsewhere, such as large arrays, against the limit.
  public void reserve(long bytes) {
    take(bytes);
    commit(bytes);
  }

  public void unreserve(long bytes) {
    giveBack(bytes);
    commit(-bytes);
  }

  void commit(long bytes) {
    committedBytes.addAndGet(bytes);
  }

  void take(long bytes) {
    while (!tryReserve(bytes)) {
      if (bytes > limit || reclaimers.stream().noneMatch(Reclaimer::reclaim)) {
        throw new SheafException(
            ErrorCode.OUT_OF_MEMORY,
            "The statement needs more memory than is left of the node's budget of %d MiB; narrow it or raise --memory"
                .formatted(limit >> 20));
      }
    }
  }

  synchronized void giveBack(long bytes) {
    usedBytes -= bytes;
  }

  /// Frees the idle blocks. Blocks on loan are their holders' to release first.
  @Override
  public synchronized void close() {
    while (idleBytes > 0) {
      freeLargestIdle();
    }
  }

  private synchronized boolean tryReserve(long bytes) {
    if (bytes > limit - usedBytes) {
      return false;
    }
    usedBytes += bytes;
    while (usedBytes + idleBytes > limit) {
      freeLargestIdle();
    }
    return true;
  }

  private synchronized @Nullable Block takeIdle(long capacity) {
    Deque<Block> idle = idleByCapacity.get(capacity);
    if (idle == null) {
      return null;
    }
    usedBytes += capacity;
    return pop(idle);
  }

  private void freeLargestIdle() {
    Block block = pop(idleByCapacity.lastEntry().getValue());
    MemoryUtil.freeMemory(Memory.getLong(block.address() - Long.BYTES));
  }

  private Block pop(Deque<Block> idle) {
    Block block = idle.pop();
    idleBytes -= block.capacity();
    if (idle.isEmpty()) {
      idleByCapacity.remove(block.capacity());
    }
    return block;
  }

  /// Four sizes to each doubling: at most a fifth of a block is wasted.
  static long sizeClass(long bytes) {
    long size = Math.clamp(bytes, SMALLEST_BLOCK, LARGEST_BLOCK);
    long step = Long.highestOneBit(size) / 4;
    return (size + step - 1) & -step;
  }
}
