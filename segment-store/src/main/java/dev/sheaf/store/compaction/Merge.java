package dev.sheaf.store.compaction;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.order.Slices;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.scan.SortedRows;
import dev.sheaf.store.scan.TableScan;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentColumn;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.write.TabletWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Rewrites the live rows of some parts as few segments that do not overlap. It works a slice of
/// the sort key at a time, so its memory does not grow with the tablet, and slices can be written
/// side by side.
public final class Merge {
  /// A segment with fewer rows and bytes is always worth merging with its neighbours.
  private static final int LARGE_ROWS = TabletWriter.MAX_SEGMENT_ROWS / 8;

  private static final long LARGE_BYTES = 32 << 20;

  private final SegmentStore store;
  private final TabletSchema schema;
  private final Limits limits;
  private final List<Part> parts;
  private final List<Integer> kept = new ArrayList<>();

  /// By run of the slices, its part's position.
  private final List<Integer> rewritten = new ArrayList<>();

  private final Slices slices;
  private final boolean sorted;

  /// The size of a slice.
  ///
  /// @param rows about how many a slice should have
  /// @param bytes the most memory for one slice. It is written in several goes if need be
  public record Limits(int rows, long bytes) {}

  /// Takes rows that are due to be written: the schema's columns, and then their ids, in which a
  /// part's number is its position.
  public interface Output {
    void write(Batch rows, Workspace workspace);
  }

  /// Plans the merge.
  ///
  /// @param reusable whether the segments are stored as the schema says, and so may stay as they
  ///   are
  public Merge(
      SegmentStore store,
      TabletSchema schema,
      List<Part> parts,
      boolean reusable,
      Limits limits,
      Workspace workspace) {
    this.store = store;
    this.schema = schema;
    this.limits = limits;
    this.parts = parts;
    this.sorted = parts.stream().allMatch(this::isSorted);
    try (SortedRows reader = new SortedRows(workspace)) {
      List<Slices.Run> runs = parts.stream().map(part -> runOf(part, reader)).toList();
      for (int position = 0; position < parts.size(); position++) {
        (sorted && reusable && mayStay(position, runs) ? kept : rewritten).add(position);
      }
      List<Slices.Run> toWrite = rewritten.stream().map(runs::get).toList();
      this.slices = new Slices(toWrite, limits.rows(), /* splitsTies= */ true, reader);
    }
  }

  /// The positions of the parts that need no rewriting.
  public List<Integer> kept() {
    return kept;
  }

  public int sliceCount() {
    return slices.count();
  }

  /// False if the parts were in no common order, so that the slices may overlap.
  public boolean separatesSlices() {
    return sorted || slices.count() == 1;
  }

  /// Any thread may call it.
  ///
  /// @param checkpoint runs before each batch, and may wait, or stop the merge by throwing
  public void write(int slice, Output output, Runnable checkpoint, Workspace workspace) {
    try (MemoryScope memory = workspace.memory().newChild()) {
      Workspace own = new Workspace(memory, workspace.kernels());
      List<DataType> types = new ArrayList<>(schema.types());
      types.add(DataType.BIGINT);
      ColumnsBuilder rows = new ColumnsBuilder(types, own);
      TableScan.withRowIds(store, schema, rangesOf(slice, own), own)
          .forEachBatch(
              batch -> {
                checkpoint.run();
                rows.append(batch);
                if (TabletWriter.bytesToWrite(schema, rows.rows(), rows.heldBytes())
                    > limits.bytes()) {
                  output.write(rows.build(), own);
                  rows.release();
                }
              });
      if (rows.rows() > 0) {
        output.write(rows.build(), own);
      }
    }
  }

  private List<PartRange> rangesOf(int slice, Workspace workspace) {
    try (SortedRows reader = new SortedRows(workspace)) {
      List<PartRange> ranges = new ArrayList<>();
      for (Slices.Piece piece : slices.slice(slice, reader)) {
        int position = rewritten.get(piece.run());
        ranges.add(PartRange.of(parts.get(position), position).between(piece.from(), piece.to()));
      }
      return ranges;
    }
  }

  private boolean isSorted(Part part) {
    return part instanceof Part.Stored stored
        && store.open(stored.segment()).sortKey().equals(schema.sortKey());
  }

  /// Without a common order all rows tie, and the parts are simply taken in turn.
  private Slices.Run runOf(Part part, SortedRows reader) {
    List<SegmentColumn> key =
        sorted
            ? Lists.transform(schema.sortKey(), store.open(((Part.Stored) part).segment())::column)
            : List.of();
    return Slices.Run.of(List.copyOf(key), part.rows(), reader);
  }

  private boolean mayStay(int position, List<Slices.Run> runs) {
    Part part = parts.get(position);
    Slices.Run run = runs.get(position);
    List<Integer> stored = store.open(((Part.Stored) part).segment()).columnIds();
    return part.marks().count() == 0
        && Sets.filter(Set.copyOf(stored), id -> id < HiddenColumns.FIRST)
            .equals(Set.copyOf(Lists.transform(schema.columns(), StoredColumn::id)))
        && (parts.size() == 1 || part.rows() >= LARGE_ROWS || part.bytes() >= LARGE_BYTES)
        && IntStream.range(0, runs.size())
            .noneMatch(other -> other != position && run.interleaves(runs.get(other)));
  }
}
