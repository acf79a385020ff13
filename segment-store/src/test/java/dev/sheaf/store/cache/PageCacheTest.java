package dev.sheaf.store.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryBudget;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PageCacheTest {
  private static final int PAGE_BYTES = 60 << 10;

  private final MemoryBudget budget = new MemoryBudget(8 << 20);
  private final PageCache cache = new PageCache(budget);

  @BeforeEach
  void letTheBudgetEvict() {
    budget.addReclaimer(cache);
  }

  @AfterEach
  void everythingCanBeEvicted() {
    cache.close();
    assertThat(budget.used()).isZero();
    budget.close();
  }

  @Test
  void oneLargeScanLeavesWhatIsInRegularUse() {
    List<CacheSlot<Long>> regular = slots(40);
    read(regular, 1);
    read(regular, 2);

    for (CacheSlot<Long> slot : slots(1000)) {
      read(List.of(slot, slot), 3);
    }

    assertThat(regular).allMatch(CacheSlot::isFilled);
  }

  @Test
  void newFavouritesTakeThePlaceOfOldOnes() {
    List<CacheSlot<Long>> old = slots(110);
    read(old, 1);
    read(old, 2);

    List<CacheSlot<Long>> favourites = slots(80);
    for (int scan = 3; scan < 12; scan++) {
      read(favourites, scan);
    }

    assertThat(favourites).allMatch(CacheSlot::isFilled);
  }

  private static List<CacheSlot<Long>> slots(int count) {
    return Stream.generate(CacheSlot<Long>::new).limit(count).toList();
  }

  private void read(List<CacheSlot<Long>> slots, long scan) {
    for (CacheSlot<Long> slot : slots) {
      Pinned<Long> cached = slot.tryPin(scan);
      (cached != null ? cached : cache.load(slot, scan, PAGE_BYTES, address -> address)).close();
    }
  }
}
