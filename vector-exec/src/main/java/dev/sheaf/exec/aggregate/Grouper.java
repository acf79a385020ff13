package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One thread's part of a [Grouping]. It keeps its groups in the best table that the keys so far
/// allow, and moves them to another when that changes.
final class Grouper {
  /// Arrays must be cleared and swept, which pays once there is a row for this many slots.
  private static final int SLOTS_PER_ROW = 32;

  private static final int ALWAYS_ARRAY_SLOTS = 1024;

  private final Grouping grouping;
  private final Accumulators accumulators;
  private @Nullable IntegerKeys integerKeys;
  private @Nullable GroupTable table;
  private long rowsSeen;

  Grouper(Grouping grouping) {
    this.grouping = grouping;
    this.accumulators = grouping.newAccumulators();
  }

  @Nullable GroupTable table() {
    return table;
  }

  void add(Batch batch, List<Integer> keyColumns, List<Accumulators.Feed> feeds) {
    List<Vector> keys = new ArrayList<>(keyColumns.size());
    boolean constant = true;
    for (int column : keyColumns) {
      keys.add(batch.column(column));
      constant &= keys.getLast() instanceof ConstantVector;
    }
    rowsSeen += batch.rows();
    // Sorted input tends to have one key for a whole batch, which is then looked up once.
    int lookups = constant ? 1 : batch.rows();
    List<IntegerVector> integers = prepare(keys);
    Groups groups = lookUp(keys, integers, lookups);
    for (Accumulators.Feed feed : feeds) {
      accumulators.add(requireNonNull(table).states(), groups, batch, feed);
    }
  }

  /// Moves to the grouping's latest format, if other threads have widened it.
  void conform() {
    KeyFormat format = grouping.format();
    if (table != null && format != null && !table.format().equals(format)) {
      moveTo(format, suitsArrays(format));
    }
  }

  /// Takes over all of another thread's groups.
  void absorb(Grouper other) {
    if (other.table != null) {
      absorb(other.table);
      other.table = null;
    }
  }

  /// Makes sure that the table can hold the keys, and returns them as integers if it packs them.
  private @Nullable List<IntegerVector> prepare(List<Vector> keys) {
    KeyFormat format = table == null ? null : table.format();
    if (format instanceof WideKeys) {
      return null;
    }
    if (integerKeys == null) {
      integerKeys = new IntegerKeys(grouping, keys);
    }
    List<IntegerVector> integers = integerKeys.of(keys);
    if (integers == null || !integerKeys.fit(integers, (Packing) format) || format == null) {
      format = grouping.cover(integers, accumulators.words());
    }
    boolean arrays = suitsArrays(format);
    if (table != null
        && table.format().equals(format)
        && (table instanceof ArrayTable || !arrays)) {
      return integers;
    }
    moveTo(format, arrays);
    // Moving has reused the buffers that the integers were in.
    return prepare(keys);
  }

  private boolean suitsArrays(KeyFormat format) {
    return format instanceof Packing packing
        && packing.slots() <= Math.max(1, grouping.arraySlots(accumulators.words()))
        && packing.slots() <= ALWAYS_ARRAY_SLOTS + rowsSeen * SLOTS_PER_ROW;
  }

  private void moveTo(KeyFormat format, boolean arrays) {
    GroupTable old = table;
    int words = accumulators.words();
    table =
        arrays
            ? new ArrayTable((Packing) format, words, grouping.workspace)
            : new HashTable(format, words, grouping.maxTableBytes(), grouping.workspace);
    if (old != null) {
      absorb(old);
    }
  }

  /// The other table's format is this one's, or an earlier and narrower one.
  private void absorb(GroupTable other) {
    GroupBatch batch = new GroupBatch(grouping, accumulators);
    GroupTable own = requireNonNull(table);
    other.drain(
        batch,
        () -> {
          List<Vector> keys =
              IntStream.range(0, grouping.keyTypes.size()).mapToObj(batch::column).toList();
          List<IntegerVector> integers =
              own.format() instanceof Packing ? requireNonNull(integerKeys).of(keys) : null;
          Groups targets = lookUp(keys, integers, batch.rows());
          accumulators.merge(own.states(), targets, batch.states(), batch.groups());
        });
  }

  private Groups lookUp(List<Vector> keys, @Nullable List<IntegerVector> integers, int rows) {
    return switch (requireNonNull(table)) {
      case ArrayTable arrays -> arrays.lookUp(requireNonNull(integers), rows);
      case HashTable hashed ->
          switch (hashed.format()) {
            case Packing packing -> hashed.lookUp(packing, requireNonNull(integers), rows);
            case WideKeys wide -> hashed.lookUp(wide, keys, rows);
          };
    };
  }
}
