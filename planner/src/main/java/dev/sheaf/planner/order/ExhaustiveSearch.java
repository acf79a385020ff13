package dev.sheaf.planner.order;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/// Finds the cheapest tree of each connected part of a small graph, by dynamic programming over the
/// pairs of connected sets that an edge links (DPccp). A set of nodes is the bits of an int.
final class ExhaustiveSearch {
  private static final int MOST_NODES = 16;

  /// About a millisecond's work: a chain of 16 tables, a star of 9 or a clique of 7.
  private static final int MOST_PAIRS = 1200;

  private final int[] neighbours;
  private final List<Pair> pairs = new ArrayList<>();

  private record Pair(int first, int second) {
    int size() {
      return Integer.bitCount(first | second);
    }
  }

  private ExhaustiveSearch(List<BitSet> neighbours) {
    this.neighbours = neighbours.stream().mapToInt(set -> (int) set.toLongArray()[0]).toArray();
  }

  /// Trees that hold each node once. They are the leaves if the graph is too large.
  static List<JoinTree> run(JoinTrees trees, List<BitSet> neighbours) {
    if (neighbours.size() > MOST_NODES) {
      return trees.leaves();
    }
    ExhaustiveSearch search = new ExhaustiveSearch(neighbours);
    return search.findPairs() ? search.cheapest(trees) : trees.leaves();
  }

  private List<JoinTree> cheapest(JoinTrees trees) {
    Map<Integer, JoinTree> best = new HashMap<>();
    trees.leaves().forEach(leaf -> best.put(1 << best.size(), leaf));
    pairs.sort(Comparator.comparingInt(Pair::size));
    for (Pair pair : pairs) {
      JoinTree first = best.get(pair.first());
      JoinTree second = best.get(pair.second());
      JoinTree both = first == null || second == null ? null : trees.join(first, second);
      if (both != null) {
        best.merge(
            pair.first() | pair.second(), both, (old, _) -> both.isCheaperThan(old) ? both : old);
      }
    }
    List<JoinTree> parts = new ArrayList<>();
    for (int rest = (1 << neighbours.length) - 1; rest != 0; ) {
      int part = Integer.lowestOneBit(rest);
      while (around(part) != part) {
        part = around(part);
      }
      part = best.containsKey(part) ? part : Integer.lowestOneBit(rest);
      parts.add(requireNonNull(best.get(part)));
      rest &= ~part;
    }
    return parts;
  }

  /// Whether they are few enough. Each comes once, with the lowest node in its first set.
  private boolean findPairs() {
    for (int node = neighbours.length - 1; node >= 0; node--) {
      if (!grow(1 << node, upTo(1 << node), this::findPartners)) {
        return false;
      }
    }
    return true;
  }

  private boolean findPartners(int first) {
    int excluded = first | upTo(Integer.lowestOneBit(first));
    int starts = around(first) & ~excluded;
    for (int rest = starts; rest != 0; rest &= rest - 1) {
      int start = Integer.lowestOneBit(rest);
      IntPredicate add = second -> pairs.add(new Pair(first, second)) && pairs.size() <= MOST_PAIRS;
      if (!grow(start, excluded | (starts & upTo(start)), add)) {
        return false;
      }
    }
    return true;
  }

  /// Visits a set and each connected one that contains it, until the visitor says false.
  private boolean grow(int set, int excluded, IntPredicate visitor) {
    if (!visitor.test(set)) {
      return false;
    }
    int next = around(set) & ~set & ~excluded;
    for (int some = next & -next; some != 0; some = (some - next) & next) {
      if (!grow(set | some, excluded | next, visitor)) {
        return false;
      }
    }
    return true;
  }

  /// The set and its neighbours.
  private int around(int set) {
    int all = set;
    for (int rest = set; rest != 0; rest &= rest - 1) {
      all |= neighbours[Integer.numberOfTrailingZeros(rest)];
    }
    return all;
  }

  private static int upTo(int bit) {
    return bit | (bit - 1);
  }
}
