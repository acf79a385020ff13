package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateStates;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;

/// An aggregate whose states are small, over frames of any length, with a few merges for each row
/// and no subtraction.
///
/// The bounds of a page's frames cut the rows into *leaves*, each of which gets a state. Frames
/// that all reach one *pivot* then share two scans of the leaves, one backwards from the pivot and
/// one forwards, and each is the merger of one step of each. A frame that misses the pivot puts a
/// new one at its own end, so no leaf is scanned more than twice. Partitions need no special care,
/// and a million small ones cost what one large one does.
final class ScannedAggregate implements WindowColumn {
  private final Page page;
  private final int call;
  private final Frame frame;
  private final AggregateStates states;
  private final StretchReader reader;
  private final Merges merges = new Merges();
  private final VectorBuffer results;
  private final VectorBuffer spread;

  /// The different frames, as rows and later as leaves. Neither list descends.
  private final int[] starts;

  private final int[] ends;
  private int frames;
  private final int[] frameOfRow;
  private final int[] stateOfFrame;

  /// The first row of each leaf, and the end of the last.
  private final int[] cuts;

  private int leaves;
  private final int[] leafOfRow;
  private int stateCount;

  ScannedAggregate(Page page, int call, Frame frame, AggregateStates states) {
    this.page = page;
    this.call = call;
    this.frame = frame;
    this.states = states;
    this.reader = new StretchReader(page);
    this.results = page.workspace().newVectorBuffer();
    this.spread = page.workspace().newVectorBuffer();
    int capacity = page.capacity();
    this.starts = new int[capacity];
    this.ends = new int[capacity];
    this.frameOfRow = new int[capacity];
    this.stateOfFrame = new int[capacity];
    this.cuts = new int[2 * capacity];
    this.leafOfRow = new int[capacity];
  }

  static boolean suits(WindowSpec spec, int call, AggregateStates states) {
    return states.isCompact() && !spec.previousColumns().containsKey(call);
  }

  @Override
  public Vector valuesFrom(int row) {
    int rows = listFrames(row);
    cutLeaves();
    planScans();
    states.reset(stateCount);
    fillLeaves();
    merges.run(states, states);
    Vector values = states.results(stateOfFrame, frames, results);
    if (frames == 1) {
      return new ConstantVector(spread.flatten(values), rows);
    }
    return frames == rows ? values : spread.gather(values, frameOfRow, rows);
  }

  /// Returns for how many rows. It stops at a frame that moves backwards, as one that is measured
  /// in months does at the end of a long month.
  private int listFrames(int from) {
    int[] frameStarts = page.frameStarts(frame);
    int[] frameEnds = page.frameEnds(frame);
    int count = 0;
    int lastStart = -1;
    int lastEnd = -1;
    int row = from;
    for (int rows = page.rows(); row < rows; row++) {
      int start = frameStarts[row];
      int end = Math.max(start, frameEnds[row]);
      if (start < lastStart || end < lastEnd) {
        break;
      }
      if (start != lastStart || end != lastEnd) {
        starts[count] = lastStart = start;
        ends[count++] = lastEnd = end;
      }
      frameOfRow[row - from] = count - 1;
    }
    frames = count;
    return row - from;
  }

  /// Merges the starts and the ends into [#cuts], and replaces each by its place there.
  private void cutLeaves() {
    int last = 0;
    cuts[0] = starts[0];
    int start = 0;
    for (int end = 0; end < frames; end++) {
      for (; start < frames && starts[start] <= ends[end]; start++) {
        if (starts[start] != cuts[last]) {
          cuts[++last] = starts[start];
        }
        starts[start] = last;
      }
      if (ends[end] != cuts[last]) {
        cuts[++last] = ends[end];
      }
      ends[end] = last;
    }
    leaves = last;
  }

  /// Lists the merges that lead from the leaves' states to the frames'. The state after the last
  /// leaf's stays empty.
  private void planScans() {
    stateCount = leaves + 1;
    for (int first = 0, next; first < frames; first = next) {
      next = first + 1;
      while (next < frames && starts[next] <= ends[first]) {
        next++;
      }
      boolean running = starts[next - 1] == starts[first];
      planScans(first, next, running ? starts[first] : ends[first]);
    }
  }

  private void planScans(int first, int next, int pivot) {
    // Later frames start after the pivot, so the leaves before it can be totalled where they are.
    for (int leaf = pivot - 2; leaf >= starts[first]; leaf--) {
      merges.add(leaf, leaf + 1);
    }
    int end = ends[next - 1];
    int forward = pivot;
    if (next < frames && starts[next] < end) {
      forward = stateCount;
      for (int leaf = pivot; leaf < end; leaf++) {
        merges.add(stateCount++, leaf);
      }
    }
    for (int step = 1; step < end - pivot; step++) {
      merges.add(forward + step, forward + step - 1);
    }
    for (int i = first; i < next; i++) {
      int after = forward + ends[i] - pivot - 1;
      if (ends[i] == pivot) {
        stateOfFrame[i] = starts[i] == pivot ? leaves : starts[i];
      } else if (starts[i] == pivot) {
        stateOfFrame[i] = after;
      } else {
        merges.add(stateCount, starts[i]);
        merges.add(stateCount, after);
        stateOfFrame[i] = stateCount++;
      }
    }
  }

  private void fillLeaves() {
    Stretch stretch = page.stretch();
    PageTotals totals = stretch.totals(call);
    int leaf = 0;
    for (int row = cuts[0], end = cuts[leaves]; row < end; ) {
      while (cuts[leaf + 1] <= row) {
        leaf++;
      }
      int number = stretch.pageOf(row);
      int endOfPage = stretch.startOfPage(number + 1);
      if (totals != null && row == stretch.startOfPage(number) && cuts[leaf + 1] >= endOfPage) {
        int uncovered = stretch.pageOf(cuts[leaf + 1]);
        totals.addTo(states, leaf, number, uncovered);
        row = stretch.startOfPage(uncovered);
      } else {
        int to = Math.min(end, endOfPage);
        addRows(row, to, leaf);
        row = to;
      }
    }
  }

  private void addRows(int from, int to, int firstLeaf) {
    Batch rows = reader.range(from, to - from);
    if (cuts[firstLeaf + 1] >= to) {
      states.add(firstLeaf, rows);
      return;
    }
    for (int row = from, leaf = firstLeaf; row < to; row++) {
      leaf += cuts[leaf + 1] == row ? 1 : 0;
      leafOfRow[row - from] = leaf;
    }
    states.add(leafOfRow, rows);
  }
}
