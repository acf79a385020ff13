package dev.sheaf.exec.window;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// The functions that return another row's value. Each finds that row for a whole page, and then
/// gathers the values.
final class ValueColumn implements WindowColumn {
  private static final int NONE = -1;

  private final Page page;
  private final WindowCall.Positional call;
  private final int column;
  private final StretchReader own;
  private final StretchReader others;
  private final int[] sources;
  private final long[] found;
  private final VectorBuilder candidates;
  private final VectorBuffer chosen;

  ValueColumn(Page page, WindowCall.Positional call) {
    this.page = page;
    this.call = call;
    this.column = call.arguments().getFirst();
    this.own = new StretchReader(page);
    this.others = new StretchReader(page);
    this.sources = new int[page.capacity()];
    this.found = new long[Bits.words(page.capacity())];
    this.candidates = new VectorBuilder(call.type().physical(), page.workspace());
    this.chosen = page.workspace().newVectorBuffer();
  }

  @Override
  public Vector valuesFrom(int row) {
    int rows = page.rows();
    Batch arguments = own.range(page.start(), rows);
    IntegerVector counts =
        call.arguments().size() > 1
            ? (IntegerVector) arguments.column(call.arguments().get(1))
            : null;
    if (call.function().usesFrame()) {
      findInFrames(counts);
    } else {
      findNeighbours(counts);
    }
    boolean missing = replaceMissing();
    FlatVector values = (FlatVector) others.gather(sources, rows).column(column);
    if (missing && call.arguments().size() == 3) {
      values = withDefaults(values, arguments.column(call.arguments().get(2)));
      missing = false;
    }
    if (!missing && (counts == null || !counts.mayHaveNulls())) {
      return values;
    }
    KeyComparer.keepPresent(found, values);
    KeyComparer.keepPresent(found, counts == null ? values : counts);
    return values.at(values.address(), rows, found);
  }

  private void findNeighbours(@Nullable IntegerVector counts) {
    int[] starts = page.partitionStarts();
    int[] ends = page.partitionEnds();
    long direction = call.function() == WindowFunction.LAG ? -1 : 1;
    Marks present = call.ignoreNulls() ? page.stretch().present(column) : null;
    Marks.Finder finder = present == null ? null : present.newFinder();
    for (int i = 0, rows = page.rows(), row = page.start(); i < rows; i++, row++) {
      long steps = direction * (counts == null ? 1 : bounded(counts.getLong(i)));
      long source = row + steps;
      if (present != null && finder != null && steps != 0) {
        source =
            finder.find(
                steps < 0
                    ? present.countBefore(row) + steps
                    : present.countBefore(row + 1) + steps - 1);
      }
      sources[i] = source >= starts[i] && source < ends[i] ? (int) source : NONE;
    }
  }

  private void findInFrames(@Nullable IntegerVector counts) {
    int[] starts = page.frameStarts(call.frame());
    int[] ends = page.frameEnds(call.frame());
    boolean last = call.function() == WindowFunction.LAST_VALUE;
    Marks present = call.ignoreNulls() ? page.stretch().present(column) : null;
    Marks.Finder finder = present == null ? null : present.newFinder();
    for (int i = 0, rows = page.rows(); i < rows; i++) {
      long steps = last ? -1 : 0;
      if (counts != null && !counts.isNull(i)) {
        steps = bounded(call.function().requirePositive(counts.getLong(i))) - 1;
      }
      int from = last ? ends[i] : starts[i];
      long source =
          present == null || finder == null
              ? from + steps
              : finder.find(present.countBefore(from) + steps);
      sources[i] = source >= starts[i] && source < ends[i] ? (int) source : NONE;
    }
  }

  /// No partition is longer, and a row's number can be added to it.
  private static long bounded(long count) {
    return Math.clamp(count, -Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /// Marks the rows that have a source in [#found], and gives the others that of a row nearby,
  /// which costs no further page. Returns whether there were any.
  private boolean replaceMissing() {
    int rows = page.rows();
    int first = 0;
    while (first < rows && sources[first] == NONE) {
      first++;
    }
    int nearby = first < rows ? sources[first] : page.start();
    Bits.fill(found, rows, true);
    for (int i = 0; i < rows; i++) {
      if (sources[i] == NONE) {
        Bits.clear(found, i);
        sources[i] = nearby;
      }
      nearby = sources[i];
    }
    return Bits.count(found, rows) < rows;
  }

  private FlatVector withDefaults(FlatVector values, Vector defaults) {
    int rows = page.rows();
    candidates.reset();
    candidates.append(values);
    candidates.append(defaults);
    for (int i = 0; i < rows; i++) {
      sources[i] = Bits.get(found, i) ? i : rows + i;
    }
    Bits.fill(found, rows, true);
    return chosen.gather(candidates.build(), sources, rows);
  }
}
