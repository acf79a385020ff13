package dev.sheaf.exec.window;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.vector.Workspace;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The rows that one thread is evaluating: a page of a stretch, with the bounds of each row's
/// partition, peers and frames. Bounds are row numbers in the stretch, ends exclusive, and are
/// worked out when first asked for.
final class Page {
  private final WindowSpec spec;
  private final int capacity;
  private final Workspace workspace;
  private final List<Bounds> known = new ArrayList<>();
  private final Map<FrameSide, Bounds> frames = new HashMap<>();
  private final Bounds partitionStarts =
      new Bounds(rows -> stretch().partitionStarts().fillStarts(start(), rows(), rows));
  private final Bounds partitionEnds =
      new Bounds(rows -> stretch().partitionStarts().fillEnds(start(), rows(), rows));
  private final Bounds peerStarts =
      new Bounds(rows -> stretch().peerStarts().fillStarts(start(), rows(), rows));
  private final Bounds peerEnds =
      new Bounds(rows -> stretch().peerStarts().fillEnds(start(), rows(), rows));
  private @Nullable Stretch stretch;
  private int start;
  private int rows;

  private record FrameSide(Frame.Unit unit, Frame.Bound bound, boolean isStart) {}

  /// @param capacity no page has more rows
  Page(WindowSpec spec, int capacity, Workspace workspace) {
    this.spec = spec;
    this.capacity = capacity;
    this.workspace = workspace;
  }

  /// @param first the first row of a page
  void moveTo(Stretch next, int first) {
    stretch = next;
    start = first;
    rows = next.startOfPage(next.pageOf(first) + 1) - first;
    known.forEach(bounds -> bounds.filled = false);
    known.clear();
  }

  WindowSpec spec() {
    return spec;
  }

  int capacity() {
    return capacity;
  }

  Workspace workspace() {
    return workspace;
  }

  Stretch stretch() {
    return requireNonNull(stretch);
  }

  int start() {
    return start;
  }

  int rows() {
    return rows;
  }

  int end() {
    return start + rows;
  }

  int[] partitionStarts() {
    return partitionStarts.get();
  }

  int[] partitionEnds() {
    return partitionEnds.get();
  }

  int[] peerStarts() {
    return peerStarts.get();
  }

  int[] peerEnds() {
    return peerEnds.get();
  }

  int[] frameStarts(Frame frame) {
    return frameBounds(new FrameSide(frame.unit(), frame.start(), true));
  }

  /// An empty frame may end before it starts.
  int[] frameEnds(Frame frame) {
    return frameBounds(new FrameSide(frame.unit(), frame.end(), false));
  }

  private int[] frameBounds(FrameSide side) {
    if (side.bound instanceof Frame.Bound.Unbounded) {
      return side.isStart ? partitionStarts() : partitionEnds();
    }
    if (side.bound instanceof Frame.Bound.CurrentRow && side.unit != Frame.Unit.ROWS) {
      return side.isStart ? peerStarts() : peerEnds();
    }
    return frames.computeIfAbsent(side, _ -> new Bounds(fillerOf(side))).get();
  }

  private Consumer<int[]> fillerOf(FrameSide side) {
    long steps = side.isStart ? 0 : 1;
    if (side.bound instanceof Frame.Bound.Offset offset) {
      if (side.unit == Frame.Unit.RANGE) {
        return new RangeSearch(this, offset, side.isStart)::fill;
      }
      long amount = offset.amount().min(BigDecimal.valueOf(Integer.MAX_VALUE)).longValue();
      steps += offset.preceding() ? -amount : amount;
    }
    long shift = steps;
    return side.unit == Frame.Unit.ROWS
        ? bounds -> fillByRows(shift, bounds)
        : bounds -> fillByGroups(shift, bounds);
  }

  private void fillByRows(long shift, int[] bounds) {
    int[] firsts = partitionStarts();
    int[] ends = partitionEnds();
    for (int i = 0; i < rows; i++) {
      bounds[i] = (int) Math.min(Math.max(start + i + shift, firsts[i]), ends[i]);
    }
  }

  private void fillByGroups(long shift, int[] bounds) {
    int[] firsts = partitionStarts();
    int[] ends = partitionEnds();
    Marks groups = stretch().peerStarts();
    Marks.Finder finder = groups.newFinder();
    for (int i = 0; i < rows; i++) {
      long group = groups.countBefore(start + i + 1) - 1L;
      bounds[i] = Math.min(Math.max(finder.find(group + shift), firsts[i]), ends[i]);
    }
  }

  private final class Bounds {
    private final Consumer<int[]> filler;
    private int[] values = new int[0];
    private boolean filled;

    Bounds(Consumer<int[]> filler) {
      this.filler = filler;
    }

    int[] get() {
      if (!filled) {
        if (values.length == 0) {
          values = new int[capacity];
        }
        filler.accept(values);
        filled = true;
        known.add(this);
      }
      return values;
    }
  }
}
