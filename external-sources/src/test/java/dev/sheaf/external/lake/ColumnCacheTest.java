package dev.sheaf.external.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.slice.TableColumn;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnCacheTest {
  private static final long LIMIT = 1 << 20;
  private static final List<Value> WORDS =
      IntStream.range(0, 2000)
          .mapToObj(n -> n % 5 == 0 ? Value.NULL : Value.of("a word that is long: " + n))
          .toList();
  private final MemoryBudget budget = new MemoryBudget(LIMIT);
  private final ColumnCache cache = new ColumnCache(budget);

  @Test
  void itKeepsTheLatestColumnsInHalfTheBudget() {
    for (int file = 0; file < 20; file++) {
      cache.release(add(file));
    }
    assertThat(budget.used()).isBetween(LIMIT / 4, LIMIT / 2);
    assertThat(cache.has(key(0))).isFalse();
    assertThat(cache.has(key(19))).isTrue();
    cache.close();
    assertThat(budget.used()).isZero();
  }

  @Test
  void aStatementTakesBackAllButWhatIsBeingRead() {
    ColumnCache.Column held = add(0);
    cache.release(add(1));
    assertThatThrownBy(() -> budget.reserve(LIMIT)).isInstanceOf(SheafException.class);
    assertThat(cache.has(key(1))).isFalse();
    assertThat(IntStream.range(0, WORDS.size()).mapToObj(held.vector()::get)).isEqualTo(WORDS);
    cache.release(held);
    budget.reserve(LIMIT);
    assertThat(cache.has(key(0))).isFalse();
  }

  private ColumnCache.Column add(int file) {
    try (MemoryScope memory = budget.newScope()) {
      return cache.add(
          key(file),
          VectorBuilder.of(PhysicalType.BYTES, WORDS, new Workspace(memory, Kernels.BEST)),
          null);
    }
  }

  private static ColumnCache.Key key(int file) {
    return new ColumnCache.Key(file, 0, TableColumn.named("word", DataType.VARCHAR));
  }
}
