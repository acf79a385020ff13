package dev.sheaf.exec.sort;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Cuts sorted runs into morsels by key, so that each morsel can be merged without the others.
///
/// The cuts are rows sampled evenly from the runs. Rows are ordered by key, then by run, then by
/// position, so morsels are of about one size however many keys are equal.
final class MergePlan {
  private static final int MORSEL_ROWS = 1 << 16;
  private static final int MIN_SAMPLE_SPACING = 64;

  private final List<SortedRun> runs;
  private final List<SortKey> keys;
  private final List<Sample> cuts;

  private record Sample(int run, int row) {}

  MergePlan(List<SortedRun> runs, List<DataType> types, List<SortKey> keys, Workspace workspace) {
    this.runs = runs;
    this.keys = keys;
    if (runs.stream().mapToLong(SortedRun::length).sum() <= MORSEL_ROWS) {
      this.cuts = List.of();
      return;
    }
    // Runs are bounded in bytes, so a morsel no longer than one is too, however wide its rows.
    int longestRun = runs.stream().mapToInt(SortedRun::length).max().orElseThrow();
    int morselRows = Math.min(longestRun, MORSEL_ROWS);
    int spacing = Math.max(morselRows / runs.size(), MIN_SAMPLE_SPACING);
    List<Sample> samples = sortedSamples(spacing, types, workspace);
    this.cuts = new ArrayList<>();
    for (int i = runs.size() - 1; i < samples.size(); i += runs.size()) {
      cuts.add(samples.get(i));
    }
  }

  int morsels() {
    return cuts.size() + 1;
  }

  /// For each run, the first row of a morsel; for one past the last morsel, its length.
  int[] starts(int morsel) {
    int[] starts = new int[runs.size()];
    if (morsel == morsels()) {
      Arrays.setAll(starts, run -> runs.get(run).length());
    } else if (morsel > 0) {
      Arrays.setAll(starts, run -> firstRowFrom(cuts.get(morsel - 1), run));
    }
    return starts;
  }

  private int firstRowFrom(Sample cut, int run) {
    if (run == cut.run) {
      return cut.row;
    }
    Batch rows = runs.get(run).rows();
    Batch cutRows = runs.get(cut.run).rows();
    int least = run < cut.run ? 1 : 0;
    return BinarySearch.first(
        0, rows.rows(), row -> SortKey.compare(keys, rows, row, cutRows, cut.row) >= least);
  }

  private List<Sample> sortedSamples(int spacing, List<DataType> types, Workspace workspace) {
    List<Sample> samples = new ArrayList<>();
    ColumnsBuilder sampled = new ColumnsBuilder(types, workspace);
    VectorBuffer[] buffers = new VectorBuffer[types.size()];
    Arrays.setAll(buffers, _ -> workspace.newVectorBuffer());
    for (int run = 0; run < runs.size(); run++) {
      Batch rows = runs.get(run).rows();
      int[] positions = new int[(rows.rows() - 1) / spacing];
      for (int i = 0; i < positions.length; i++) {
        positions[i] = (i + 1) * spacing;
        samples.add(new Sample(run, positions[i]));
      }
      List<Vector> columns = new ArrayList<>();
      for (int i = 0; i < buffers.length; i++) {
        columns.add(buffers[i].gather(rows.column(i), positions, positions.length));
      }
      sampled.append(Batch.of(positions.length, columns));
    }
    RowSorter sorter = new RowSorter(keys, workspace);
    int[] order = sorter.sort(sampled.build(), samples.size());
    sorter.release();
    sampled.release();
    return order == null ? samples : Arrays.stream(order).mapToObj(samples::get).toList();
  }
}
