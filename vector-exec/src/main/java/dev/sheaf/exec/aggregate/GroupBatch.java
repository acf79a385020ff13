package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Some groups of a table as a batch: their keys, and then their aggregates. A column is worked out
/// only when it is asked for. One object is reused from batch to batch.
final class GroupBatch implements Batch {
  private final Grouping grouping;
  private final Accumulators accumulators;
  private final Kernels kernels;
  private final LazyColumns columns;
  private final LazyColumns numbers;
  private final Buffer listed;
  private final Buffer positions;
  private final VectorBuffer selected;
  private @Nullable Origin origin;
  private Groups groups = new Groups(0, 0);

  /// @param keys where the keys are, unless a group's number is its packed key
  private record Origin(KeyFormat format, @Nullable States keys, States states) {}

  GroupBatch(Grouping grouping, Accumulators accumulators, Workspace workspace) {
    this.grouping = grouping;
    this.accumulators = accumulators;
    this.kernels = workspace.kernels();
    this.columns = new LazyColumns(workspace);
    this.numbers = new LazyColumns(workspace);
    this.listed = workspace.newBuffer();
    this.positions = workspace.newBuffer();
    this.selected = workspace.newVectorBuffer();
  }

  /// Shows the selected slots, counted from `from`.
  void show(Packing packing, States states, int from, Selection slots) {
    show(new Origin(packing, null, states), list(from, slots));
  }

  /// Shows groups whose keys lie just before their states.
  void show(KeyFormat format, States states, Groups shown) {
    show(new Origin(format, states.skip(-format.words()), states), shown);
  }

  /// The selected slots as groups, valid until the next are listed or shown.
  Groups list(int from, Selection slots) {
    Groups list = Groups.reserve(listed, slots.count());
    int[] offsets = slots.positions();
    for (int i = 0; i < list.count(); i++) {
      list.set(i, from + offsets[i]);
    }
    return list;
  }

  Groups groups() {
    return groups;
  }

  States states() {
    return requireNonNull(origin).states;
  }

  @Override
  public int rows() {
    return groups.count();
  }

  @Override
  public int columnCount() {
    return grouping.keyTypes.size() + accumulators.size();
  }

  @Override
  public Vector column(int index) {
    return columns.get(index, (column, into) -> read(column, groups, into));
  }

  @Override
  public Vector column(int index, Selection selection, VectorBuffer into) {
    FlatVector all = IntegerVector.unbounded(groups.address(), Integer.BYTES, rows(), null);
    return read(
        index, new Groups(selected.select(all, selection).address(), selection.count()), into);
  }

  private void show(Origin shownOrigin, Groups shown) {
    origin = shownOrigin;
    groups = shown;
    columns.reset(columnCount());
  }

  private Vector read(int index, Groups some, VectorBuffer into) {
    int keyCount = grouping.keyTypes.size();
    if (index >= keyCount) {
      return accumulators.results(index - keyCount, states(), some, into);
    }
    return switch (requireNonNull(origin).format) {
      case WideKeys wide -> wide.decode(index, requireNonNull(origin.keys), some, into, kernels);
      case Packing packing -> {
        IntegerVector values = unpack(packing, index, some, into);
        yield grouping.decode(index, values, into);
      }
    };
  }

  /// The keys as the integers that were packed, valid until the next call.
  List<IntegerVector> packedKeys() {
    Packing packing = (Packing) requireNonNull(origin).format;
    return IntStream.range(0, grouping.keyTypes.size())
        .mapToObj(key -> unpack(packing, key, groups, numbers.buffer(key)))
        .toList();
  }

  private IntegerVector unpack(Packing packing, int key, Groups some, VectorBuffer into) {
    int count = some.count();
    int word = packing.wordOf(key);
    if (word == Packing.PACKED) {
      return packing.unpack(key, positionsOf(some), count, into, kernels);
    }
    long[] validity =
        packing.dimension(key).nullable()
            ? packing.unpack(key, positionsOf(some), count, into, kernels).validity()
            : null;
    States keys = requireNonNull(requireNonNull(origin).keys);
    long address = into.reserve(count, Long.BYTES);
    for (int i = 0; i < count; i++) {
      Memory.putLong(address + 8L * i, keys.getLong(some.get(i), word));
    }
    return IntegerVector.measured(address, Long.BYTES, count, validity, kernels);
  }

  private long positionsOf(Groups some) {
    long address = positions.reserve(8L * some.count());
    States keys = requireNonNull(origin).keys;
    if (keys == null) {
      kernels.move().convert(some.address(), Integer.BYTES, some.count(), 0, address, Long.BYTES);
      return address;
    }
    for (int i = 0; i < some.count(); i++) {
      Memory.putLong(address + 8L * i, Memory.getLong(keys.at(some.get(i), 0)) - 1);
    }
    return address;
  }
}
