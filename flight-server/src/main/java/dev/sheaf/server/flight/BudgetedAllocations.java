package dev.sheaf.server.flight;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.AllocationOutcome;

/// Counts the messages that Arrow has received against the node's memory budget.
///
/// A failure while gRPC reads a message would reach the client without its reason. So a message
/// that does not fit is let in as a debt, and [UploadGuard] ends the call.
final class BudgetedAllocations implements AllocationListener {
  private final MemoryBudget budget;
  private long debt;

  BudgetedAllocations(MemoryBudget budget) {
    this.budget = budget;
  }

  @Override
  public synchronized void onPreAllocation(long size) {
    debt += size;
    try {
      settle();
    } catch (SheafException _) {
      // The guard tries again, and reports it.
    }
  }

  @Override
  public synchronized boolean onFailedAllocation(long size, AllocationOutcome outcome) {
    onRelease(size);
    return false;
  }

  @Override
  public synchronized void onRelease(long size) {
    long forgiven = Math.min(debt, size);
    debt -= forgiven;
    budget.unreserve(size - forgiven);
  }

  /// Fails if the budget cannot cover what has been let in.
  synchronized void settle() {
    if (debt > 0) {
      budget.reserve(debt);
      debt = 0;
    }
  }
}
