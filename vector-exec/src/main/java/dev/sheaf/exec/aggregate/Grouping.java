package dev.sheaf.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What the threads of one GROUP BY share: its keys and aggregates, and the format of the keys.
/// They agree on that format so that their tables merge without converting anything.
final class Grouping {
  /// One thread's table may take one part in this many of the budget.
  private static final int TABLE_SHARE = 16;

  final List<DataType> keyTypes;
  final Workspace workspace;
  private final List<AggregateCall> calls;
  private final List<DataType> inputTypes;
  private final List<Grouper> groupers = new ArrayList<>();
  private @Nullable Map<Integer, KeyNumbers> numbered;
  private @Nullable KeyFormat format;

  Grouping(
      List<DataType> keyTypes,
      List<AggregateCall> calls,
      List<DataType> inputTypes,
      Workspace workspace) {
    this.keyTypes = keyTypes;
    this.calls = calls;
    this.inputTypes = inputTypes;
    this.workspace = workspace;
  }

  Accumulators newAccumulators() {
    return new Accumulators(calls, inputTypes, workspace);
  }

  /// The keys that are packed by their numbers. The first thread to ask decides for all.
  synchronized Map<Integer, KeyNumbers> chooseNumberedKeys(List<Vector> first) {
    if (numbered == null) {
      numbered = new HashMap<>();
      for (int key = 0; key < keyTypes.size(); key++) {
        if (KeyNumbers.suit(first.get(key), keyTypes.get(key))) {
          numbered.put(key, new KeyNumbers(keyTypes.get(key).physical(), workspace));
        }
      }
    }
    return numbered;
  }

  synchronized @Nullable KeyNumbers numbersOf(int key) {
    return requireNonNull(numbered).get(key);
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
    return workspace.memory().budget().limit() / TABLE_SHARE;
  }

  /// How many groups arrays may have room for.
  long arraySlots(int stateWords) {
    return Math.min(1 << 30, Byte.SIZE * maxTableBytes() / (1 + (long) Long.SIZE * stateWords));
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
      packing = changed ? Packing.of(dimensions, arraySlots(stateWords)) : (Packing) format;
    }
    format = packing != null ? packing : new WideKeys(keyTypes);
    return format;
  }
}
