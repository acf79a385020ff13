package dev.sheaf.exec.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryBudgetTest {
  private static final int LIMIT = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(LIMIT);

  @AfterEach
  void nothingIsLeftOnLoan() {
    assertThat(budget.used()).isZero();
    budget.close();
  }

  @Test
  void blocksNeverOverlapOrPassTheLimit() {
    SplittableRandom random = new SplittableRandom(1);
    List<Block> held = new ArrayList<>();
    int refusals = 0;
    for (int step = 0; step < 3000; step++) {
      long bytes = random.nextLong(1L << random.nextInt(20));
      if (!held.isEmpty() && random.nextInt(5) < 2) {
        budget.release(held.remove(random.nextInt(held.size())));
        continue;
      }
      try {
        Block block = budget.allocate(bytes);
        assertThat(block.capacity()).isBetween(bytes, Math.max(256, bytes + bytes / 4));
        assertThat(block.address() % 64).isZero();
        assertThat(held)
            .noneMatch(other -> startsWithin(block, other) || startsWithin(other, block));
        held.add(block);
      } catch (SheafException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
        assertThat(budget.used() + Math.max(256, bytes + bytes / 4)).isGreaterThan(LIMIT);
        refusals++;
      }
      assertThat(budget.used())
          .isEqualTo(held.stream().mapToLong(Block::capacity).sum())
          .isLessThanOrEqualTo(LIMIT);
    }
    assertThat(refusals).isPositive();
    held.forEach(budget::release);
  }

  @Test
  void cachesShrinkOnlyAsFarAsIsNeeded() {
    Deque<Block> cache = new ArrayDeque<>();
    Stream.generate(() -> budget.allocate(LIMIT / 8)).limit(8).forEach(cache::add);
    budget.addReclaimer(
        () -> {
          Optional<Block> spare = Optional.ofNullable(cache.poll());
          spare.ifPresent(budget::release);
          return spare.isPresent();
        });

    try (MemoryScope scope = budget.newScope()) {
      assertRefused(() -> scope.reserve(LIMIT + 1));
      assertThat(cache).hasSize(8);
      scope.newBuffer().reserve(LIMIT / 4);
      assertThat(cache).hasSize(6);
      assertRefused(() -> scope.reserve(LIMIT));
      assertThat(cache).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {LIMIT + 1, Long.MAX_VALUE - 100, Long.MAX_VALUE})
  void refusesSizesThatWouldOverflowItsSums(long bytes) {
    try (MemoryScope scope = budget.newScope()) {
      scope.reserve(1000);
      assertRefused(() -> scope.reserve(bytes));
      assertRefused(() -> scope.newBuffer().reserve(bytes));
    }
  }

  @Test
  void aScopeReleasesWhatItHoldsAndThenLendsNothing() {
    List<String> cleanups = new ArrayList<>();
    MemoryScope scope = budget.newScope();
    Buffer buffer = scope.newBuffer();
    Memory.putLong(buffer.reserve(8), 42);
    assertThat(Memory.getLong(buffer.grow(4096))).isEqualTo(42);
    scope.reserve(1000);
    scope.onClose(() -> cleanups.add("first"));
    scope.onClose(() -> cleanups.add("second"));
    assertThat(scope.heldBytes()).isEqualTo(5096);

    scope.close();
    buffer.release();
    scope.unreserve(1000);
    assertThat(budget.used()).isZero();
    scope.close();

    assertThat(cleanups).containsExactly("second", "first");
    assertThatThrownBy(() -> buffer.reserve(8)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> scope.reserve(8)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aScopeReleasesItsMemoryEvenIfACleanupFails() {
    AtomicBoolean cleanedUp = new AtomicBoolean();
    MemoryScope scope = budget.newScope();
    scope.newBuffer().reserve(100);
    scope.onClose(() -> cleanedUp.set(true));
    scope.onClose(
        () -> {
          throw new IllegalStateException("broken");
        });

    assertThatThrownBy(scope::close).hasMessage("broken");
    assertThat(cleanedUp).isTrue();
  }

  @Test
  void threadsNeverShareABlock() {
    try (MemoryScope scope = budget.newScope()) {
      IntStream.range(0, 20_000)
          .parallel()
          .forEach(
              task -> {
                Buffer buffer = scope.newBuffer();
                Memory.putLong(buffer.reserve(8), task);
                assertThat(Memory.getLong(buffer.grow(task % 2000))).isEqualTo(task);
                buffer.release();
              });
      assertThat(scope.heldBytes()).isZero();
    }
  }

  private static boolean startsWithin(Block block, Block other) {
    long offset = block.address() - other.address();
    return offset >= 0 && offset < other.capacity() + Memory.SLACK;
  }

  private static void assertRefused(Runnable request) {
    assertThatThrownBy(request::run).hasFieldOrPropertyWithValue("code", ErrorCode.OUT_OF_MEMORY);
  }
}
