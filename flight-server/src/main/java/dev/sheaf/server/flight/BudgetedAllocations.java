package dev.sheaf.server.flight;

import dev.sheaf.exec.memory.MemoryBudget;
import org.apache.arrow.memory.AllocationListener;

/// Counts the messages that Arrow has received against the node's memory budget.
final class BudgetedAllocations implements AllocationListener {
  private final MemoryBudget budget;

  BudgetedAllocations(MemoryBudget budget) {
    this.budget = budget;
  }

  @Override
  public void onPreAllocation(long size) {
    budget.reserve(size);
  }

  @Override
  public void onRelease(long size) {
    budget.unreserve(size);
  }
}
