package dev.sheaf.exec.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryCapTest {
  @Test
  void aGreedyStatementLeavesAModestOneRoom() {
    MemoryCap cap = new MemoryCap("a group", 1000);
    try (MemoryBudget budget = new MemoryBudget(10_000);
        MemoryScope modest = budget.newScope(cap)) {
      try (MemoryScope greedy = budget.newScope(cap)) {
        greedy.reserve(1000);
        modest.newChild().reserve(400);
        assertThatThrownBy(() -> greedy.reserve(1)).hasMessageContaining("a group");
        assertThatThrownBy(() -> modest.reserve(101)).hasMessageContaining("a group");
      }
      modest.reserve(600);
      assertThatThrownBy(() -> modest.reserve(1)).hasMessageContaining("a group");
      assertThat(cap.heldBytes()).isEqualTo(1000);
    }
  }
}
