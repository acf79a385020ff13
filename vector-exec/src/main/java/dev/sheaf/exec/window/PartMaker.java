package dev.sheaf.exec.window;

import dev.sheaf.exec.aggregate.AggregateCall;
import dev.sheaf.exec.aggregate.AggregateStates;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.spill.BatchFile;
import dev.sheaf.exec.spill.Spill;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.SlicedBatch;
import dev.sheaf.exec.vector.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/// Makes [Part]s of merged morsels. Used by one thread.
final class PartMaker {
  private final WindowSpec spec;
  private final List<Integer> peerColumns;
  private final Set<Integer> sparseColumns;
  private final KeyComparer comparer;
  private final Workspace workspace;
  private final Map<Integer, AggregateStates> scratchTotals = new HashMap<>();

  PartMaker(WindowSpec spec, Workspace workspace) {
    this.spec = spec;
    this.peerColumns = spec.peerColumns();
    this.sparseColumns = spec.sparseColumns();
    this.comparer = new KeyComparer(workspace);
    this.workspace = workspace;
  }

  /// A part of whole partitions, which borrows the rows.
  Part whole(Batch merged, Workspace owner) {
    List<FlatVector> columns = columnsOf(merged);
    return describe(merged.rows(), columns, new Part.Storage.InMemory(columns), false, owner);
  }

  /// A part with a copy of the rows: in memory, unless a spill is due.
  Part kept(Batch merged, Spill spill) {
    int rows = merged.rows();
    List<FlatVector> columns = columnsOf(merged);
    Workspace owner = spill.workspace();
    // The rest of the allowance is for evaluating them.
    if (!spill.isDue(spill.allowance() / 4)) {
      List<FlatVector> copies =
          columns.stream().map(column -> owner.newVectorBuffer().copy(column)).toList();
      return describe(rows, columns, new Part.Storage.InMemory(copies), true, owner);
    }
    BatchFile file = spill.newFile();
    for (int from = 0; from < rows; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rows - from);
      for (FlatVector column : columns) {
        file.append(Batch.of(count, List.of(column.slice(from, count))));
      }
    }
    return describe(rows, columns, new Part.Storage.OnDisk(file), true, owner);
  }

  /// @param shared whether a partition of the rows has others too
  private Part describe(
      int rows, List<FlatVector> columns, Part.Storage storage, boolean shared, Workspace owner) {
    Batch batch = Batch.of(rows, columns);
    long[] partitionStarts = new long[Bits.words(rows)];
    comparer.markChanges(batch, spec.partition(), partitionStarts);
    long[] peerStarts = partitionStarts.clone();
    comparer.markChanges(batch, peerColumns, peerStarts);

    Map<Integer, long[]> present = new HashMap<>();
    for (int column : sparseColumns) {
      long[] bits = new long[Bits.words(rows)];
      Bits.setRange(bits, 0, rows);
      KeyComparer.keepPresent(bits, columns.get(column));
      present.put(column, bits);
    }
    // Where partitions are shorter than pages, hardly any frame covers a page.
    boolean hasLongPartitions = Bits.count(partitionStarts, rows) < rows / (2 * Batch.MAX_ROWS);
    return new Part(
        rows,
        storage,
        partitionStarts,
        peerStarts,
        present,
        keysOf(columns, 0),
        keysOf(columns, rows - 1),
        shared || hasLongPartitions ? totalsOf(batch, owner) : Map.of());
  }

  private Map<Integer, AggregateStates> totalsOf(Batch rows, Workspace owner) {
    int[] pages = IntStream.range(0, Part.pagesOf(rows.rows())).toArray();
    Map<Integer, AggregateStates> totals = new HashMap<>();
    for (int i = 0; i < spec.calls().size(); i++) {
      if (spec.calls().get(i) instanceof WindowCall.Aggregate(AggregateCall call, Frame frame)
          && mayCoverAPage(frame)) {
        // Adding rows takes working memory, of which a part that is kept should hold none.
        AggregateStates scratch =
            scratchTotals.computeIfAbsent(
                i, _ -> new AggregateStates(call, spec.types(), workspace));
        if (ScannedAggregate.suits(spec, i, scratch)) {
          scratch.reset(pages.length);
          for (int page : pages) {
            int from = page * Batch.MAX_ROWS;
            int count = Math.min(Batch.MAX_ROWS, rows.rows() - from);
            scratch.add(page, new SlicedBatch(rows, from, count));
          }
          AggregateStates states = new AggregateStates(call, spec.types(), owner);
          states.reset(pages.length);
          states.merge(pages, scratch, pages, pages.length);
          totals.put(i, states);
        }
      }
    }
    return totals;
  }

  private static boolean mayCoverAPage(Frame frame) {
    return frame.unit() != Frame.Unit.ROWS || isFar(frame.start()) || isFar(frame.end());
  }

  private static boolean isFar(Frame.Bound bound) {
    return switch (bound) {
      case Frame.Bound.Unbounded _ -> true;
      case Frame.Bound.CurrentRow _ -> false;
      case Frame.Bound.Offset offset -> offset.amount().doubleValue() > Batch.MAX_ROWS;
    };
  }

  private List<Value> keysOf(List<FlatVector> columns, int row) {
    return peerColumns.stream().map(column -> columns.get(column).get(row)).toList();
  }

  private static List<FlatVector> columnsOf(Batch rows) {
    return IntStream.range(0, rows.columnCount())
        .mapToObj(i -> (FlatVector) rows.column(i))
        .toList();
  }
}
