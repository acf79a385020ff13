package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One thread's part of a [Grouping]. It keeps its groups in the best table that the keys so far
/// allow, and moves them to another when that changes.
final class Grouper {
  /// Arrays must be cleared and swept, which pays once there is a row for this many of their words.
  private static final int WORDS_PER_ROW = 16;

  private static final int ALWAYS_ARRAY_SLOTS = 1024;

  private final Grouping grouping;
  private final Accumulators accumulators;
  private final SpilledStates spilledStates;
  private final Buffer inOrder;
  private @Nullable IntegerKeys integerKeys;
  private @Nullable GroupTable table;
  private @Nullable StateMerger merger;
  private long rowsSeen;

  Grouper(Grouping grouping) {
    this.grouping = grouping;
    this.accumulators = grouping.newAccumulators(grouping.workspace);
    this.spilledStates =
        new SpilledStates(grouping.keyTypes.size(), accumulators, grouping.workspace);
    this.inOrder = grouping.workspace.newBuffer();
  }

  @Nullable GroupTable table() {
    return table;
  }

  Accumulators accumulators() {
    return accumulators;
  }

  void add(Batch batch, GroupSink.Target target) {
    if (target.filter() != AggregateCall.NO_FILTER) {
      Batch keys = accumulators.filtered(batch, target.keys(), target.filter());
      if (keys.rows() > 0) {
        var _ = find(leadingKeys(keys), keys.rows());
      }
      return;
    }
    List<Vector> keys = new ArrayList<>(target.keys().size());
    for (int column : target.keys()) {
      keys.add(batch.column(column));
    }
    Groups groups = find(keys, batch.rows());
    for (Accumulators.Feed feed : target.feeds()) {
      accumulators.add(requireNonNull(table).states(), groups, batch, feed);
    }
    if (!target.states().calls().isEmpty()) {
      merger = merger == null ? grouping.newMerger(target.states()) : merger;
      merger.merge(batch, accumulators, requireNonNull(table).states(), groups);
    }
  }

  /// Takes back groups that were spilled.
  void mergeSpilled(Batch batch) {
    Groups targets = find(leadingKeys(batch), batch.rows());
    States into = requireNonNull(table).states();
    States from = spilledStates.read(batch, into.blobs());
    accumulators.merge(into, targets, from, Groups.consecutive(inOrder, 0, batch.rows()));
  }

  /// Finds or makes the group of each row, or a single one if the keys are constant.
  Groups find(List<Vector> keys, int rows) {
    boolean constant = true;
    for (Vector key : keys) {
      constant &= key instanceof ConstantVector;
    }
    rowsSeen += rows;
    // Sorted input tends to have one key for a whole batch, which is then looked up once.
    return lookUp(keys, constant ? 1 : rows, this::prepare);
  }

  void spillIfDue() {
    if (table != null && grouping.shouldSpill(table, accumulators.grows())) {
      spill();
    }
  }

  /// Does this thread's part of getting the groups ready to be merged. More may be added after.
  void settle() {
    if (grouping.spilled() != null) {
      spill();
    }
    conform();
    if (table instanceof HashTable hashed) {
      var _ = hashed.runs();
    }
  }

  /// Moves to the grouping's latest format, if other threads have widened it or given up the order.
  void conform() {
    KeyFormat format = grouping.format();
    if (table != null && format != null && !table.format().equals(format)) {
      moveTo(format, suitsArrays(format));
    }
    if (table instanceof OrderedTable && !grouping.mayBeOrdered()) {
      moveTo(table.format(), false);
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
    int words = accumulators.words();
    // With no states, a slot is one bit.
    return format instanceof Packing packing
        && packing.isOneNumber()
        && packing.slots() <= Math.max(1, grouping.arraySlots(words))
        && packing.slots()
            <= ALWAYS_ARRAY_SLOTS
                + rowsSeen * (words == 0 ? Long.SIZE : 1) * WORDS_PER_ROW / Math.max(1, words);
  }

  private void moveTo(KeyFormat format, boolean arrays) {
    GroupTable old = table;
    int words = accumulators.words();
    table =
        switch (format) {
          case Packing packing when arrays -> new ArrayTable(packing, words, grouping.workspace);
          case Packing packing when packing.words() == 1 && grouping.mayBeOrdered() ->
              new OrderedTable(packing, words, grouping.workspace);
          case Packing _, WideKeys _ -> new HashTable(format, words, grouping);
        };
    if (old != null) {
      absorb(old);
    }
  }

  /// The other table's format is this one's, or an earlier and narrower one.
  private void absorb(GroupTable other) {
    drain(
        other,
        batch -> {
          Groups targets =
              requireNonNull(table).format() instanceof Packing
                  ? lookUp(List.of(), batch.rows(), _ -> batch.packedKeys())
                  : lookUp(leadingKeys(batch), batch.rows(), _ -> null);
          accumulators.merge(
              requireNonNull(table).states(), targets, batch.states(), batch.groups());
        });
  }

  private void spill() {
    if (table != null) {
      PartitionedFile.Writer file = grouping.startSpilling(accumulators).newWriter();
      drain(table, batch -> spilledStates.write(batch, file));
      file.flush();
      table = null;
    }
  }

  private void drain(GroupTable drained, Consumer<GroupBatch> consumer) {
    GroupBatch batch =
        new GroupBatch(
            grouping, accumulators, new Workspace(drained.memory(), grouping.workspace.kernels()));
    drained.drain(batch, () -> consumer.accept(batch));
  }

  private List<Vector> leadingKeys(Batch batch) {
    return IntStream.range(0, grouping.keyTypes.size()).mapToObj(batch::column).toList();
  }

  /// @param packer gives the keys as integers if the table packs them
  private Groups lookUp(
      List<Vector> keys, int rows, Function<List<Vector>, @Nullable List<IntegerVector>> packer) {
    List<IntegerVector> integers = packer.apply(keys);
    Groups groups =
        switch (requireNonNull(table)) {
          case ArrayTable arrays -> arrays.lookUp(requireNonNull(integers), rows);
          case OrderedTable ordered -> ordered.lookUp(requireNonNull(integers), rows);
          case HashTable hashed ->
              switch (hashed.format()) {
                case Packing packing -> hashed.lookUp(packing, requireNonNull(integers), rows);
                case WideKeys wide -> hashed.lookUp(wide, keys, rows);
              };
        };
    if (groups != null) {
      return groups;
    }
    grouping.giveUpOrder();
    moveTo(table.format(), false);
    return lookUp(keys, rows, packer);
  }
}
