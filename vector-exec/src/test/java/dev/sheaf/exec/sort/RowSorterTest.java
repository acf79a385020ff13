package dev.sheaf.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.pipeline.PipelineRig;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Views;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RowSorterTest {
  private final PipelineRig rig = new PipelineRig();

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void agreesWithAStableSortOfBoxedRows() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      SortCase rows = SortCase.random(random, random.nextInt(1 << random.nextInt(1, 14)));
      int count = rows.rows().size();
      int limit = random.nextBoolean() ? count : random.nextInt(count + 1);
      RowSorter sorter = new RowSorter(rows.keys(), rig.workspace);

      int[] order = sorter.sort(batchOf(rows.types(), rows.rows()), limit);

      int[] expected =
          rows.sorted().stream()
              .limit(limit)
              .mapToInt(row -> (int) row.getLast().asLong())
              .toArray();
      int[] actual =
          order == null ? IntStream.range(0, limit).toArray() : Arrays.copyOf(order, limit);
      assertThat(actual).as("seed %d", seed).isEqualTo(expected);
    }
  }

  @Test
  void noticesRowsThatAreInOrder() {
    for (int seed = 0; seed < 100; seed++) {
      SortCase rows = SortCase.random(new Random(seed), 300);
      RowSorter sorter = new RowSorter(rows.keys(), rig.workspace);

      assertThat(sorter.sort(batchOf(rows.types(), rows.sorted()), 300))
          .as("seed %d", seed)
          .isNull();
    }
  }

  @Test
  void stringsThatArePrefixesOfEachOtherDoNotOverflowTheStack() {
    int count = 10_000;
    long letters = rig.workspace.newBuffer().reserve(8L * count);
    Memory.fill(letters, 8L * count, (byte) 'a');
    long views = rig.workspace.newBuffer().reserve((long) Views.BYTES * count);
    for (int row = 0; row < count; row++) {
      Views.write(views + (long) Views.BYTES * row, letters, 8 * (count - row));
    }
    RowSorter sorter = new RowSorter(List.of(SortKey.ascending(0)), rig.workspace);

    int[] order = sorter.sort(Batch.of(count, List.of(new BytesVector(views, count, null))), count);

    assertThat(order).isEqualTo(IntStream.range(0, count).map(row -> count - 1 - row).toArray());
  }

  private Batch batchOf(List<DataType> types, List<List<Value>> rows) {
    ColumnsBuilder builder = new ColumnsBuilder(types, rig.workspace);
    rows.forEach(builder::append);
    return builder.build();
  }
}
