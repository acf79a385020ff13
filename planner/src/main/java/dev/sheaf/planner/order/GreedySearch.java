package dev.sheaf.planner.order;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/// Makes one tree of many by always doing the join that gives the fewest rows. It turns to a cross
/// product only when no edge is left.
final class GreedySearch {
  private final JoinTrees trees;
  private final List<BitSet> neighbours;
  private final List<JoinTree> parts = new ArrayList<>();

  /// Every join of two neighbouring parts.
  private final List<JoinTree> candidates = new ArrayList<>();

  private GreedySearch(JoinTrees trees, List<BitSet> neighbours) {
    this.trees = trees;
    this.neighbours = neighbours;
  }

  static JoinTree run(JoinTrees trees, List<BitSet> neighbours, List<JoinTree> start) {
    GreedySearch search = new GreedySearch(trees, neighbours);
    start.forEach(search::add);
    while (search.parts.size() > 1) {
      search.add(search.candidates.isEmpty() ? search.crossProduct() : search.smallest());
    }
    return search.parts.getFirst();
  }

  /// Lets a tree take the place of the parts that it is made of.
  private void add(JoinTree tree) {
    parts.removeIf(part -> part.nodes().intersects(tree.nodes()));
    candidates.removeIf(candidate -> candidate.nodes().intersects(tree.nodes()));
    BitSet around = new BitSet();
    tree.nodes().stream().forEach(node -> around.or(neighbours.get(node)));
    for (JoinTree part : parts) {
      JoinTree both = part.nodes().intersects(around) ? trees.join(part, tree) : null;
      if (both != null) {
        candidates.add(both);
      }
    }
    parts.add(tree);
  }

  private JoinTree smallest() {
    JoinTree best = candidates.getFirst();
    for (JoinTree candidate : candidates) {
      best = candidate.isSmallerThan(best) ? candidate : best;
    }
    return best;
  }

  private JoinTree crossProduct() {
    parts.sort(Comparator.comparingDouble(JoinTree::rows));
    for (int second = 1; second < parts.size(); second++) {
      for (int first = 0; first < second; first++) {
        JoinTree both = trees.join(parts.get(first), parts.get(second));
        if (both != null) {
          return both;
        }
      }
    }
    throw new IllegalStateException("The query's own order of joins is always possible");
  }
}
