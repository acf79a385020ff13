package dev.sheaf.exec.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SelectionTest extends SampledTest {
  @Property(seed = "1")
  void listsItsRowsEachTimeItIsReused(@ForAll long seed) {
    Samples samples = samples(seed);
    Selection outer = new Selection(samples.workspace.kernels());
    Selection nested = new Selection(samples.workspace.kernels());
    for (int round = 0; round < 3; round++) {
      int rows = samples.length();
      long[] mask = samples.mask(rows);
      int[] selected = IntStream.range(0, rows).filter(row -> Bits.get(mask, row)).toArray();
      long[] inner = samples.mask(selected.length);

      outer.set(mask, rows);
      nested.setWithin(outer, inner);

      assertThat(Arrays.copyOf(outer.positions(), outer.count())).isEqualTo(selected);
      assertThat(outer.isAll()).isEqualTo(selected.length == rows);
      assertThat(nested.rows()).isEqualTo(rows);
      assertThat(Arrays.copyOf(nested.positions(), nested.count()))
          .isEqualTo(
              IntStream.range(0, selected.length)
                  .filter(rank -> Bits.get(inner, rank))
                  .map(rank -> selected[rank])
                  .toArray());
    }
  }

  @Property(seed = "1")
  void selectionsOfSelectionsGiveTheRightRows(@ForAll long seed) {
    Samples samples = samples(seed);
    Samples.Column column = samples.column(samples.type(), samples.length());
    List<Value> expected = column.values();
    Batch batch = Batch.of(expected.size(), List.of(column.vector()));
    for (int depth = 0; depth < 3; depth++) {
      long[] mask = samples.mask(batch.rows());
      expected =
          IntStream.range(0, batch.rows())
              .filter(row -> Bits.get(mask, row))
              .mapToObj(expected::get)
              .toList();
      batch = new SelectedBatch(samples.workspace).select(batch, mask);
      // A level that is not read stays lazy.
      if (depth == 2 || samples.random.nextBoolean()) {
        assertThat(Samples.valuesOf(batch.column(0))).isEqualTo(expected);
      }
    }
  }
}
