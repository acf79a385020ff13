package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateStates;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// An aggregate whose states grow with their rows, or that must skip repeats in a sliding frame.
/// Every frame's rows are added in order to a state of its own, except that a long frame goes on
/// with the state of the one before if it only extends it.
final class FoldedAggregate implements WindowColumn {
  /// Frames up to this length are done many at a time.
  private static final int SHORT_FRAME = 256;

  /// A call stops after this many rows or bytes of results, so that others get their turn.
  private static final int WORK_ROWS = 1 << 17;

  private static final long RESULT_BYTES = 1 << 20;

  private final Page page;
  private final Frame frame;
  private final @Nullable Integer previousColumn;
  private final AggregateStates states;
  private final StretchReader reader;
  private final VectorBuffer scratch;
  private final VectorBuffer longBuffer;
  private final VectorBuilder results;
  private final int[] resultOfRow;

  /// The rows that wait to be added, with the state of each, and how many of its partition's rows
  /// lie before its frame.
  private final int[] pendingRows = new int[Batch.MAX_ROWS];

  private final int[] pendingStates = new int[Batch.MAX_ROWS];
  private final int[] pendingSkips = new int[Batch.MAX_ROWS];
  private int pending;
  private long work;

  /// The rows that the one state of a long frame has seen, and its result if that has been read.
  private @Nullable Stretch longStretch;

  private int longStart;
  private int longEnd;
  private @Nullable FlatVector longResult;

  FoldedAggregate(Page page, int number, AggregateStates states) {
    WindowCall call = page.spec().calls().get(number);
    this.page = page;
    this.frame = call.frame();
    this.previousColumn = page.spec().previousColumns().get(number);
    this.states = states;
    this.reader = new StretchReader(page);
    this.scratch = page.workspace().newVectorBuffer();
    this.longBuffer = page.workspace().newVectorBuffer();
    this.results = new VectorBuilder(call.type().physical(), page.workspace());
    this.resultOfRow = new int[page.capacity()];
  }

  @Override
  public @Nullable Vector valuesFrom(int from) {
    int[] starts = page.frameStarts(frame);
    int[] ends = page.frameEnds(frame);
    results.reset();
    work = 0;
    int row = from;
    long usedBefore = results.heldBytes();
    while (row < page.rows()
        && work < WORK_ROWS
        && results.heldBytes() - usedBefore < RESULT_BYTES) {
      if (ends[row] - starts[row] <= SHORT_FRAME) {
        row = foldShortFrames(starts, ends, row);
        continue;
      }
      FlatVector result = foldLongFrame(starts[row], ends[row], row);
      if (result != null) {
        int next = assign(results.rows(), starts, ends, row);
        if (row == from && next == page.rows()) {
          return new ConstantVector(result, next - from);
        }
        results.append(result);
        row = next;
      }
    }
    if (row == from) {
      return null;
    }
    System.arraycopy(resultOfRow, from, resultOfRow, 0, row - from);
    return scratch.gather(results.build(), resultOfRow, row - from);
  }

  /// Returns the first row that is left.
  private int foldShortFrames(int[] starts, int[] ends, int from) {
    int frames = 0;
    int row = from;
    while (row < page.rows()
        && ends[row] - starts[row] <= Math.min(SHORT_FRAME, Batch.MAX_ROWS - pending)) {
      queue(starts[row], ends[row], frames, starts[row] - page.partitionStarts()[row]);
      row = assign(results.rows() + frames++, starts, ends, row);
    }
    longStretch = null;
    states.reset(frames);
    addPending();
    Arrays.setAll(pendingStates, state -> state);
    results.append(states.results(pendingStates, frames, scratch));
    return row;
  }

  /// Null if the frame needs more work than is left.
  private @Nullable FlatVector foldLongFrame(int start, int end, int row) {
    if (longStretch != page.stretch() || longStart != start || longEnd > end) {
      states.reset(1);
      longStretch = page.stretch();
      longStart = start;
      longEnd = start;
    }
    while (longEnd < end && work < WORK_ROWS) {
      int to = Math.min(end, longEnd + Batch.MAX_ROWS);
      queue(longEnd, to, 0, start - page.partitionStarts()[row]);
      addPending();
      longEnd = to;
      longResult = null;
    }
    if (longEnd == end && longResult == null) {
      longResult = longBuffer.copy(states.results(new int[1], 1, scratch));
      // Reading a result may take as long as adding its rows did.
      work += (end - start) / Long.SIZE;
    }
    return longResult;
  }

  /// Gives a result to a row and those after it with the same frame, and returns the next row.
  private int assign(int result, int[] starts, int[] ends, int from) {
    int row = from;
    while (row < page.rows() && starts[row] == starts[from] && ends[row] == ends[from]) {
      resultOfRow[row++] = result;
    }
    return row;
  }

  private void queue(int from, int to, int state, int skipped) {
    for (int row = from; row < to; row++, pending++) {
      pendingRows[pending] = row;
      pendingStates[pending] = state;
      pendingSkips[pending] = skipped;
    }
  }

  private void addPending() {
    work += pending;
    if (previousColumn != null && pending > 0) {
      dropRepeats((IntegerVector) reader.gather(pendingRows, pending).column(previousColumn));
    }
    if (pending > 0) {
      states.add(pendingStates, reader.gather(pendingRows, pending));
      pending = 0;
    }
  }

  private void dropRepeats(IntegerVector previous) {
    int kept = 0;
    for (int i = 0; i < pending; i++) {
      pendingRows[kept] = pendingRows[i];
      pendingStates[kept] = pendingStates[i];
      kept += previous.isNull(i) || previous.getLong(i) <= pendingSkips[i] ? 1 : 0;
    }
    pending = kept;
  }
}
