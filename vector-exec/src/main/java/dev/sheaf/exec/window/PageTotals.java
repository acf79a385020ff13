package dev.sheaf.exec.window;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateStates;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// One aggregate's state for each page of a stretch, under a segment tree, so that a frame need not
/// read the pages that it covers whole. Node `i` is the total of nodes `2i` and `2i + 1`.
final class PageTotals {
  private final AggregateStates nodes;
  private final int pages;

  PageTotals(List<Part> parts, WindowSpec spec, int call, Workspace workspace) {
    AggregateCall aggregate = ((WindowCall.Aggregate) spec.calls().get(call)).call();
    this.nodes = new AggregateStates(aggregate, spec.types(), workspace);
    this.pages = parts.stream().mapToInt(part -> Part.pagesOf(part.rows())).sum();
    nodes.reset(2 * pages);
    Merges merges = new Merges();
    int leaf = pages;
    for (Part part : parts) {
      for (int page = 0; page < Part.pagesOf(part.rows()); page++) {
        merges.add(leaf++, page);
      }
      AggregateStates totals = requireNonNull(part.totals().get(call));
      merges.run(nodes, totals);
      totals.release();
    }
    for (int node = pages - 1; node > 0; node--) {
      merges.add(node, 2 * node);
      merges.add(node, 2 * node + 1);
    }
    merges.run(nodes, nodes);
  }

  /// Adds the pages from `from` up to `to` to one of some states.
  void addTo(AggregateStates states, int state, int from, int to) {
    Merges merges = new Merges();
    for (int low = from + pages, high = to + pages; low < high; low >>= 1, high >>= 1) {
      if ((low & 1) == 1) {
        merges.add(state, low++);
      }
      if ((high & 1) == 1) {
        merges.add(state, --high);
      }
    }
    merges.run(states, nodes);
  }
}
