package dev.sheaf.exec.sort;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Cuts sorted runs into morsels by key, so that each morsel can be merged without the others.
///
/// The cuts are rows sampled evenly from the runs. Rows are ordered by key, then by run, then by
/// position, so morsels are of about one size however many keys are equal.
public final class MergePlan {
  private static final int MORSEL_ROWS = 1 << 16;
  private static final int MIN_SAMPLE_SPACING = 256;

  private final List<SortedRun> runs;
  private final List<DataType> types;
  private final List<SortKey> keys;
  private final List<SortKey> groupKeys;
  private final long rows;
  private final List<Sample> samples = new ArrayList<>();
  private final List<Cut> cuts = new ArrayList<>();
  private List<FlatVector> sampledKeys = List.of();

  /// A row, and the size of those from it up to its run's next sample.
  private record Sample(int run, long position, long rows, long bytes) {}

  /// A morsel's first row: the sample itself, or else the first of the sample's group.
  private record Cut(int sample, boolean startsGroup) {}

  MergePlan(
      List<SortedRun> runs,
      List<DataType> types,
      List<SortKey> keys,
      int groupKeys,
      long morselBytes,
      Workspace workspace) {
    this.runs = runs;
    this.types = types;
    this.keys = keys;
    this.groupKeys = keys.subList(0, groupKeys);
    this.rows = runs.stream().mapToLong(SortedRun::length).sum();
    long bytes = 0;
    long spilledRuns = 0;
    for (SortedRun run : runs) {
      bytes += run.bytes();
      spilledRuns += run instanceof SpilledRun ? 1 : 0;
    }
    long rowsByBytes = morselBytes / (RowSorter.BYTES_PER_ROW + bytes / Math.max(1, rows));
    long morselRows =
        Math.min(rowsByBytes, Math.max(MORSEL_ROWS, 2 * spilledRuns * SpilledRun.BLOCK_ROWS));
    if (rows > morselRows) {
      cut(sortedSamples(morselRows, workspace), morselRows, morselBytes);
    }
  }

  public long rows() {
    return rows;
  }

  public int morsels() {
    return cuts.size() + 1;
  }

  /// Whether no group has rows both in this morsel and before it. True for one past the last.
  public boolean startsGroup(int morsel) {
    return morsel == 0 || morsel == morsels() || cuts.get(morsel - 1).startsGroup;
  }

  public MorselMerger newMerger(Workspace workspace) {
    return new MorselMerger(this, runs, types, keys, workspace);
  }

  /// Whether a row belongs to this morsel or a later one.
  ///
  /// @param row its place in `rowKeys`
  /// @param position its place in its run
  boolean isFrom(int morsel, List<FlatVector> rowKeys, int row, int run, long position) {
    if (morsel == 0 || morsel == morsels()) {
      return morsel == 0;
    }
    Cut cut = cuts.get(morsel - 1);
    int order =
        SortKey.compare(cut.startsGroup ? groupKeys : keys, rowKeys, row, sampledKeys, cut.sample);
    if (order != 0 || cut.startsGroup) {
      return order >= 0;
    }
    Sample sample = samples.get(cut.sample);
    return run == sample.run ? position >= sample.position : run > sample.run;
  }

  private void cut(int[] order, long morselRows, long morselBytes) {
    // A morsel may stray by one sample's rows in each run, so there is no use in aiming for less.
    long leastRows =
        samples.stream().filter(sample -> sample.position == 0).mapToLong(Sample::rows).sum();
    int previous = 0;
    long rows = 0;
    long bytes = 0;
    for (int i = 0; i < order.length; i++) {
      if ((rows >= morselRows || bytes >= morselBytes) && rows >= leastRows) {
        boolean newGroup =
            SortKey.compare(groupKeys, sampledKeys, order[previous], sampledKeys, order[i]) != 0;
        cuts.add(new Cut(order[i], newGroup));
        previous = i;
        rows = 0;
        bytes = 0;
      }
      rows += samples.get(order[i]).rows;
      bytes += samples.get(order[i]).bytes;
    }
  }

  private int[] sortedSamples(long morselRows, Workspace workspace) {
    ColumnsBuilder sampled = new ColumnsBuilder(SortKey.typesOf(keys, types), workspace);
    GatheredBatch gathered = new GatheredBatch(workspace);
    for (int run = 0; run < runs.size(); run++) {
      switch (runs.get(run)) {
        case MemoryRun memory -> {
          int[] positions = sample(run, memory, morselRows / runs.size());
          Batch all = Batch.of(memory.rows().rows(), memory.fences());
          sampled.append(gathered.gather(all, positions, 0, positions.length));
        }
        case SpilledRun spilled -> {
          for (int block = 0; block < spilled.blocks(); block++) {
            long start = spilled.startOf(block);
            long rows = spilled.startOf(block + 1) - start;
            samples.add(new Sample(run, start, rows, spilled.bytesOf(block)));
          }
          sampled.append(Batch.of(spilled.blocks(), spilled.fences()));
        }
      }
    }
    gathered.release();
    List<SortKey> renumbered = SortKey.renumbered(keys);
    sampledKeys = SortKey.columnsOf(renumbered, sampled.build());
    RowSorter sorter = new RowSorter(renumbered, workspace);
    int[] order = sorter.sort(sampled.build(), samples.size());
    sorter.release();
    return order == null ? IntStream.range(0, samples.size()).toArray() : order;
  }

  private int[] sample(int index, MemoryRun run, long wantedSpacing) {
    int length = run.rows().rows();
    long rowBytes = run.bytes() / length;
    long least = Math.clamp(SpilledRun.BLOCK_BYTES / (1 + rowBytes), 1, MIN_SAMPLE_SPACING);
    int spacing = (int) Math.max(wantedSpacing, least);
    int[] positions = new int[Math.ceilDiv(length, spacing)];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = i * spacing;
      long rows = Math.min(spacing, length - positions[i]);
      samples.add(new Sample(index, positions[i], rows, rows * rowBytes));
    }
    return positions;
  }
}
