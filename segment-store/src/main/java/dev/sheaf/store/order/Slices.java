package dev.sheaf.store.order;

import com.google.common.collect.Comparators;
import dev.sheaf.exec.type.Value;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.scan.SortedRows;
import dev.sheaf.store.segment.SegmentColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Cuts sorted segments at the same keys, into slices that can each be sorted alone, in bounded
/// memory and side by side.
public final class Slices {
  private static final int SAMPLES_PER_SLICE = 8;
  private static final int MOST_SAMPLES = 1 << 16;
  private static final Comparator<Iterable<Value>> KEY_ORDER =
      Comparators.lexicographical(Comparator.<Value>naturalOrder());

  private final List<Run> runs;
  private final boolean splitsTies;
  private final List<Cut> cuts = new ArrayList<>();

  /// A segment's rows, the columns by which they are sorted, and their first and last keys.
  public record Run(List<SegmentColumn> key, int rows, List<Value> first, List<Value> last) {
    public static Run of(List<SegmentColumn> key, int rows, SortedRows reader) {
      reader.moveTo(key, rows);
      return new Run(key, rows, reader.keyAt(0, key.size()), reader.keyAt(rows - 1, key.size()));
    }

    /// Whether each has a key above one of the other's.
    public boolean interleaves(Run other) {
      return KEY_ORDER.compare(first, other.last) < 0 && KEY_ORDER.compare(other.first, last) < 0;
    }
  }

  /// The rows of the run at this position, from `from` up to `to`.
  public record Piece(int run, int from, int to) {}

  private record Cut(List<Value> key, int run, int row, int rowsAfter) {}

  /// @param splitsTies whether rows with equal keys may go to different slices
  public Slices(List<Run> runs, int rowsEach, boolean splitsTies, SortedRows reader) {
    this.runs = runs;
    this.splitsTies = splitsTies;
    long total = runs.stream().mapToLong(Run::rows).sum();
    if (total <= rowsEach) {
      return;
    }
    int spacing = Math.max(1, rowsEach / SAMPLES_PER_SLICE / runs.size());
    int stride = Math.max(spacing, Math.toIntExact(total / MOST_SAMPLES));
    if (stride >= PrefixIndex.STRIDE / 4) {
      // The prefix index has the keys of these rows, so no page is read.
      stride = Math.ceilDiv(stride, PrefixIndex.STRIDE) * PrefixIndex.STRIDE;
    }
    long even = Math.ceilDiv(total, Math.ceilDiv(total, rowsEach));
    long rows = 0;
    for (Cut sample : samples(stride, reader)) {
      if (rows >= even) {
        cuts.add(sample);
        rows = 0;
      }
      rows += sample.rowsAfter;
    }
  }

  public int count() {
    return cuts.size() + 1;
  }

  /// Any thread may ask, with a reader of its own. No piece is empty.
  public List<Piece> slice(int index, SortedRows reader) {
    List<Piece> pieces = new ArrayList<>();
    for (int run = 0; run < runs.size(); run++) {
      int from = index == 0 ? 0 : rowAt(cuts.get(index - 1), run, reader);
      int to = index == cuts.size() ? runs.get(run).rows : rowAt(cuts.get(index), run, reader);
      if (from < to) {
        pieces.add(new Piece(run, from, to));
      }
    }
    return pieces;
  }

  private List<Cut> samples(int stride, SortedRows reader) {
    List<Cut> samples = new ArrayList<>();
    for (int index = 0; index < runs.size(); index++) {
      Run run = runs.get(index);
      reader.moveTo(run.key, run.rows);
      for (int row = 0; row < run.rows; row += stride) {
        List<Value> key = reader.keyAt(row, run.key.size());
        samples.add(new Cut(key, index, row, Math.min(stride, run.rows - row)));
      }
    }
    samples.sort(Comparator.comparing(Cut::key, KEY_ORDER));
    return samples;
  }

  /// Ties are in the order of their runs.
  private int rowAt(Cut cut, int index, SortedRows reader) {
    Run run = runs.get(index);
    if (index == cut.run) {
      return cut.row;
    }
    if (KEY_ORDER.compare(cut.key, run.first) < 0) {
      return 0;
    }
    if (KEY_ORDER.compare(cut.key, run.last) > 0) {
      return run.rows;
    }
    return reader.moveTo(run.key, run.rows).search(cut.key, !splitsTies || index > cut.run);
  }
}
