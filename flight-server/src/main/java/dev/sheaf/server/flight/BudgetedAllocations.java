package dev.sheaf.server.flight;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Block;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import org.apache.arrow.memory.AllocationManager;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/// Gives the messages that Arrow receives their memory from the node's budget, which reuses it.
/// Arrow's own allocator maps and clears fresh memory for each large one.
///
/// A failure while gRPC reads a message would reach the client without its reason. So a message
/// that does not fit is let in as a debt, and [UploadGuard] ends the call.
final class BudgetedAllocations implements AllocationManager.Factory {

  private final MemoryBudget budget;
  private final MemoryScope memory;
  private final ArrowBuf empty = new RootAllocator().getEmpty();
  private long debt;

  BudgetedAllocations(MemoryBudget budget) {
    this.budget = budget;
    this.memory = budget.newScope();
  }

  BufferAllocator newAllocator(long limit) {
    return new RootAllocator(
        RootAllocator.configBuilder()
            .allocationManagerFactory(this)
            .roundingPolicy(size -> size)
            .maxAllocation(limit)
            .build());
  }

  @Override
  public AllocationManager create(BufferAllocator allocator, long size) {
    try {
      Buffer buffer = memory.newBuffer();
      return new Allocation(allocator, size, buffer.reserve(size), buffer::release);
    } catch (SheafException _) {
      // The guard tries again, and reports it.
      MemoryBudget outside = new MemoryBudget(Long.MAX_VALUE);
      Block block = outside.allocate(size);
      borrow(size);
      return new Allocation(
          allocator,
          size,
          block.address(),
          () -> {
            outside.release(block);
            outside.close();
            repay(size);
          });
    }
  }

  @Override
  public ArrowBuf empty() {
    return empty;
  }

  /// Fails if the budget cannot cover what has been let in.
  synchronized void settle() {
    if (debt > 0) {
      try {
        budget.reserve(debt);
      } catch (SheafException e) {
        throw MessageMeter.tooLarge(e);
      }
      debt = 0;
    }
  }

  private synchronized void borrow(long size) {
    debt += size;
  }

  private synchronized void repay(long size) {
    long forgiven = Math.min(debt, size);
    debt -= forgiven;
    budget.unreserve(size - forgiven);
  }

  private static final class Allocation extends AllocationManager {
    private final long size;
    private final long address;
    private final Runnable release;

    Allocation(BufferAllocator allocator, long size, long address, Runnable release) {
      super(allocator);
      this.size = size;
      this.address = address;
      this.release = release;
    }

    @Override
    public long getSize() {
      return size;
    }

    @Override
    protected long memoryAddress() {
      return address;
    }

    @Override
    protected void release0() {
      release.run();
    }
  }
}
