package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.numbering.KeyNumbers;
import dev.sheaf.exec.spill.PartitionedFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// What the threads of one GROUP BY share: its keys and aggregates, the format of the keys, and the
/// file that they spill to. They agree on that format so that their tables merge as they are.
final class Grouping {
  /// One thread's table may take one part in this many of the budget.
  private static final int TABLE_SHARE = 16;

  private static final long LEAST_TABLE_BYTES = 256 << 10;

  /// Keys that come in runs are cheap to group without arrays, and their range tends to keep
  /// growing, which would move larger arrays again and again.
  private static final long SLOTS_FOR_RUNS = 1 << 18;

  private static final int FIRST_PARTITION_BITS = 6;
  private static final int LATER_PARTITION_BITS = 4;

  /// What does not fit after this many splits is a single group, which no split would help.
  private static final int LAST_LEVEL = 3;

  final List<DataType> keyTypes;
  final Workspace workspace;

  /// How many times its rows have been split into partitions on disk.
  private final int level;

  private final Spill spill;
  private final List<AggregateCall> calls;
  private final List<DataType> inputTypes;
  private final List<Grouper> groupers = new ArrayList<>();
  private final IntFunction<KeyNumbers> numbering;
  private final Map<Integer, Optional<Dictionary>> dictionaries = new HashMap<>();
  private @Nullable Map<Integer, KeyNumbers> numbered;
  private boolean complete;
  private boolean feedsAnother;
  private @Nullable KeyFormat format;
  private @Nullable PartitionedFile spilled;
  private volatile boolean unordered;

  /// @param numbering gives a key's numbers, which groupings by the same column share
  Grouping(
      List<DataType> keyTypes,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      IntFunction<KeyNumbers> numbering,
      Spill spill) {
    this(keyTypes, calls, inputTypes, numbering, spill, spill.workspace(), 0);
  }

  private Grouping(
      List<DataType> keyTypes,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      IntFunction<KeyNumbers> numbering,
      Spill spill,
      Workspace workspace,
      int level) {
    this.numbering = numbering;
    this.spill = spill;
    this.level = level;
    this.keyTypes = keyTypes;
    this.calls = calls;
    this.inputTypes = inputTypes;
    this.workspace = workspace;
  }

  /// A grouping for one partition of what this one has spilled, with memory of its own to close.
  Grouping newPart() {
    Workspace own = Spill.childOf(workspace);
    IntFunction<KeyNumbers> anew = key -> new KeyNumbers(keyTypes.get(key).physical(), own);
    return new Grouping(keyTypes, calls, inputTypes, anew, spill, own, level + 1);
  }

  Accumulators newAccumulators(Workspace scratch) {
    return new Accumulators(calls, inputTypes, scratch);
  }

  StateMerger newMerger(StateColumns states) {
    List<AggregateCall> merged = states.calls().stream().map(calls::get).toList();
    return new StateMerger(states, new Accumulators(merged, inputTypes, workspace), workspace);
  }

  /// Whether a table should go to disk. A small one stays, since the excess is not its doing.
  boolean shouldSpill(GroupTable table, boolean growing) {
    if (keyTypes.isEmpty() || level == LAST_LEVEL || (table instanceof ArrayTable && !growing)) {
      return false;
    }
    // States that grow are copied when they are merged, and again when they are read.
    long held = spill.workspace().memory().heldBytes();
    return spill.isDue(growing ? held : 0)
        && table.memory().heldBytes() >= Math.min(held, spill.allowance()) / (8L * threads());
  }

  /// Whether an [OrderedTable] is worth trying: there is one key, and no thread has seen it out of
  /// order.
  boolean mayBeOrdered() {
    return keyTypes.size() == 1 && !unordered;
  }

  void giveUpOrder() {
    unordered = true;
  }

  /// Null unless some thread has spilled. If one has, all do in the end.
  synchronized @Nullable PartitionedFile spilled() {
    return spilled;
  }

  synchronized PartitionedFile startSpilling(Accumulators accumulators) {
    if (spilled == null) {
      int bits = level == 0 ? FIRST_PARTITION_BITS : LATER_PARTITION_BITS;
      spilled = spill.newPartitions(SpilledStates.types(keyTypes, accumulators), bits, level);
    }
    return spilled;
  }

  /// The keys that are packed by their numbers. The first thread to ask decides for all.
  synchronized Map<Integer, KeyNumbers> chooseNumberedKeys(List<Vector> first) {
    if (numbered == null) {
      numbered = new HashMap<>();
      for (int key = 0; key < keyTypes.size(); key++) {
        if (KeyNumbers.suit(first.get(key), keyTypes.get(key))) {
          numbered.put(key, numbering.apply(key));
        }
      }
    }
    return numbered;
  }

  /// Its groups go to a grouping that shares its numbers, so those are best left as they are.
  synchronized void feedAnother() {
    feedsAnother = true;
  }

  /// Tells that no more rows will come.
  synchronized void complete() {
    complete = true;
  }

  /// Turns a key's packed integers, which are in `buffer`, into its values.
  Vector decode(int key, IntegerVector packed, VectorBuffer buffer) {
    KeyNumbers numbers = numbersOf(key);
    if (numbers == null) {
      return packed;
    }
    Optional<Dictionary> dictionary = dictionaryOf(key, numbers);
    return dictionary.isPresent()
        ? new DictionaryVector(dictionary.get(), packed)
        : numbers.values(packed, buffer);
  }

  private synchronized @Nullable KeyNumbers numbersOf(int key) {
    return requireNonNull(numbered).get(key);
  }

  private synchronized Optional<Dictionary> dictionaryOf(int key, KeyNumbers numbers) {
    return complete && (feedsAnother || numbers.size() <= KeyNumbers.FEW)
        ? dictionaries.computeIfAbsent(key, _ -> Optional.ofNullable(numbers.snapshot()))
        : Optional.empty();
  }

  /// The part of the `index`th writer. Pipelines that feed one grouping run one after another.
  synchronized Grouper grouper(int index) {
    while (groupers.size() <= index) {
      groupers.add(new Grouper(this));
    }
    return groupers.get(index);
  }

  synchronized List<Grouper> groupers() {
    return List.copyOf(groupers);
  }

  long maxTableBytes() {
    long share = workspace.memory().budget().limit() / TABLE_SHARE;
    return Math.min(share, Math.max(LEAST_TABLE_BYTES, spill.allowance() / (4L * threads())));
  }

  private synchronized int threads() {
    return Math.max(1, groupers.size());
  }

  /// How many groups arrays may have room for.
  long arraySlots(int stateWords) {
    long bitsPerSlot = 1 + (long) Long.SIZE * ArrayTable.paddedWords(stateWords);
    return Math.min(1 << 30, Byte.SIZE * maxTableBytes() / bitsPerSlot);
  }

  synchronized @Nullable KeyFormat format() {
    return format;
  }

  /// Widens the format, if need be, to hold these keys too.
  ///
  /// @param keys null if they are not all integers
  synchronized KeyFormat cover(@Nullable List<IntegerVector> keys, int stateWords) {
    if (format instanceof WideKeys) {
      return format;
    }
    Packing packing = null;
    if (keys != null) {
      List<Dimension> dimensions = new ArrayList<>();
      boolean changed = format == null;
      for (IntegerVector key : keys) {
        Dimension old = format instanceof Packing now ? now.dimension(dimensions.size()) : null;
        changed |= old == null || !old.covers(key);
        dimensions.add(old == null ? Dimension.of(key) : old.covering(key));
      }
      long slots =
          Math.min(
              arraySlots(stateWords), KeyRuns.arePresent(keys) ? SLOTS_FOR_RUNS : Long.MAX_VALUE);
      packing = changed ? Packing.of(dimensions, slots) : (Packing) format;
    }
    format = packing != null ? packing : new WideKeys(keyTypes);
    return format;
  }
}
