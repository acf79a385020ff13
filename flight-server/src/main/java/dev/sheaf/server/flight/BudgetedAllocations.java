package dev.sheaf.server.flight;

import dev.sheaf.exec.arrow.ArrowAllocations;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.Block;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import org.apache.arrow.memory.BufferAllocator;

/// Gives the messages that Arrow receives their memory from the node's budget, which reuses it.
///
/// A failure while gRPC reads a message would reach the client without its reason. So a message
/// that does not fit is let in as a debt, and [UploadGuard] ends the call.
final class BudgetedAllocations {

  private final MemoryBudget budget;
  private final MemoryScope memory;

  private long debt;

  BudgetedAllocations(MemoryBudget budget) {
    this.budget = budget;
    this.memory = budget.newScope();
  }

  BufferAllocator newAllocator(long limit) {
    return ArrowAllocations.from(this::allocate, limit);
  }

  private ArrowAllocations.Piece allocate(long size) {
    try {
      return ArrowAllocations.Piece.of(memory, size);
    } catch (SheafException _) {
      // The guard tries again, and reports it.
      MemoryBudget outside = new MemoryBudget(Long.MAX_VALUE);
      Block block = outside.allocate(size);
      borrow(size);
      return new ArrowAllocations.Piece(
          block.address(),
          () -> {
            outside.release(block);
            outside.close();
            repay(size);
          });
    }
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
}
