package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An aggregate that keeps its rows until the end, when it sorts those of many groups at once and
/// hands each group's to a [Finisher].
class Collector extends Log {
  /// Groups are finished together until they have this many rows, which the CPU's cache holds.
  private static final int ROWS_AT_ONCE = 16_384;

  final Records records;
  private final Recipe recipe;
  private final Kernels kernels;
  private final @Nullable RowSorter sorter;
  private final Buffer ordinals;
  private final VectorBuffer[] sorted;
  private int[] ends = new int[0];

  /// @param types those of the columns that are kept
  /// @param order by their positions
  /// @param required how many of the first arguments must not be NULL
  record Recipe(
      List<DataType> types,
      List<SortKey> order,
      int required,
      Finisher finisher,
      DataType result) {}

  Collector(Recipe recipe, Workspace workspace) {
    this(recipe, Long.MAX_VALUE, workspace);
  }

  Collector(Recipe recipe, long compactsFrom, Workspace workspace) {
    super(compactsFrom);
    this.recipe = recipe;
    this.records = new Records(recipe.types, workspace);
    this.kernels = workspace.kernels();
    this.ordinals = workspace.newBuffer();
    this.sorted = new VectorBuffer[records.columns()];
    Arrays.setAll(sorted, _ -> workspace.newVectorBuffer());
    List<SortKey> keys = new ArrayList<>(recipe.order);
    keys.addFirst(SortKey.ascending(records.columns()));
    this.sorter = recipe.order.isEmpty() ? null : new RowSorter(keys, workspace);
  }

  @Override
  public boolean skipsNull(int argument) {
    return argument < recipe.required;
  }

  @Override
  public void add(States states, Groups groups, Batch values) {
    records.load(values);
    for (int row = 0; row < groups.count(); row++) {
      records.write(row, append(states, groups.get(row), records.sizeOf(row)));
    }
  }

  @Override
  public Vector results(States states, Groups groups, VectorBuffer into) {
    Results results =
        new Results(into, groups.count(), recipe.result.physical() == PhysicalType.BYTES);
    ends = ends.length < groups.count() ? new int[groups.count()] : ends;
    for (int first = 0, end; first < groups.count(); first = end) {
      int rows = 0;
      for (end = first; end < groups.count() && rows < ROWS_AT_ONCE; end++) {
        rows += records.count(states.at(groups.get(end), 0));
        ends[end] = rows;
      }
      Groups some = new Groups(groups.address() + 4L * first, end - first);
      FlatVector[] columns = records.read(states, some, rows);
      if (sorter != null) {
        sort(sorter, columns, first, end);
      }
      for (int i = first; i < end; i++) {
        recipe.finisher.finish(columns, i == first ? 0 : ends[i - 1], ends[i], results, i);
      }
    }
    return results.as(recipe.result.physical(), kernels);
  }

  private void sort(RowSorter rowSorter, FlatVector[] columns, int first, int end) {
    int rows = ends[end - 1];
    long address = ordinals.reserve(4L * rows);
    for (int i = first, row = 0; i < end; i++) {
      for (; row < ends[i]; row++) {
        Memory.putInt(address + 4L * row, i - first);
      }
    }
    List<Vector> keys = new ArrayList<>(List.of(columns));
    keys.add(new IntegerVector(address, Integer.BYTES, rows, null, 0, end - first - 1));
    int[] order = rowSorter.sort(Batch.of(rows, keys), rows);
    for (int column = 0; order != null && column < columns.length; column++) {
      columns[column] = sorted[column].gather(columns[column], order, rows);
    }
  }
}
