package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateStates;
import java.util.Arrays;

/// Merges of one aggregate state into another, listed so that one call can do them all in turn.
final class Merges {
  private int[] targets = new int[64];
  private int[] sources = new int[64];
  private int count;

  void add(int target, int source) {
    if (count == targets.length) {
      targets = Arrays.copyOf(targets, 4 * count);
      sources = Arrays.copyOf(sources, 4 * count);
    }
    targets[count] = target;
    sources[count++] = source;
  }

  /// Empties the list.
  void run(AggregateStates into, AggregateStates from) {
    if (count > 0) {
      into.merge(targets, from, sources, count);
      count = 0;
    }
  }
}
