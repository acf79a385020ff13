package dev.sheaf.store.write;

import com.google.common.collect.Lists;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.order.KeyColumns;
import dev.sheaf.store.order.Winners;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.ColumnSource;
import dev.sheaf.store.segment.RowCopy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Rows as a segment stores them: one for each key, sorted, and followed by their key index and
/// their copies if they need those.
final class SegmentRows implements ColumnSource {
  private final Batch unsorted;
  private final int stored;
  private final List<Integer> indexed;
  private final int[] byKey;
  private final int[] sources;
  private final boolean inPlace;
  private final Workspace workspace;

  private final Runnable checkpoint;

  SegmentRows(
      TabletSchema schema,
      Batch unsorted,
      List<Integer> precedence,
      Workspace workspace,
      Runnable checkpoint) {
    this.unsorted = unsorted;
    this.stored = schema.columns().size();
    this.workspace = workspace;
    this.checkpoint = checkpoint;
    List<Integer> sortKey = schema.positions(schema.sortKey());
    if (schema.hasKey()) {
      KeyColumns rank = new KeyColumns(unsorted, precedence);
      this.byKey =
          Winners.of(
              unsorted,
              schema.positions(schema.key()),
              (holder, next) -> rank.compare(holder, rank, next) > 0 ? holder : next,
              workspace);
      this.sources = schema.isSortedByKey() ? byKey : sortedAgain(sortKey);
    } else {
      this.byKey = new int[0];
      this.sources = order(unsorted, sortKey);
    }
    this.inPlace = sources.length == unsorted.rows() && isAscending(sources);
    this.indexed =
        schema.isSortedByKey()
            ? List.of()
            : schema.positions(Lists.transform(schema.indexColumns(), StoredColumn::id));
  }

  int[] sources() {
    return sources;
  }

  int[] byKey() {
    return byKey;
  }

  @Override
  public int rows() {
    return sources.length;
  }

  @Override
  public Vector column(int index, Workspace temporary) {
    checkpoint.run();
    VectorBuffer buffer = temporary.newVectorBuffer();
    if (index < stored) {
      return sorted(unsorted.column(index), buffer);
    }
    if (index < stored + indexed.size()) {
      return buffer.gather(unsorted.column(indexed.get(index - stored)), byKey, rows());
    }
    return index == stored + indexed.size() && !indexed.isEmpty()
        ? buffer.gather(rowsOfSources(temporary), byKey, rows())
        : sorted(RowCopy.pack(unsorted, stored, temporary), buffer);
  }

  private Vector sorted(Vector values, VectorBuffer buffer) {
    return inPlace ? values : buffer.gather(values, sources, rows());
  }

  private int[] sortedAgain(List<Integer> sortKey) {
    GatheredBatch winners = new GatheredBatch(workspace);
    int[] order = order(winners.gather(unsorted, byKey, 0, byKey.length), sortKey);
    winners.release();
    Arrays.setAll(order, at -> byKey[order[at]]);
    return order;
  }

  private int[] order(Batch rows, List<Integer> columns) {
    RowSorter sorter = new RowSorter(Lists.transform(columns, SortKey::ascending), workspace);
    int[] order = sorter.sort(rows, rows.rows());
    sorter.release();
    return order != null ? order : IntStream.range(0, rows.rows()).toArray();
  }

  private Vector rowsOfSources(Workspace temporary) {
    long rowOfSource = temporary.newBuffer().reserve((long) Integer.BYTES * unsorted.rows());
    for (int row = 0; row < sources.length; row++) {
      Memory.putInt(rowOfSource + (long) Integer.BYTES * sources[row], row);
    }
    return new IntegerVector(rowOfSource, Integer.BYTES, unsorted.rows(), null, 0, rows() - 1);
  }

  private static boolean isAscending(int[] positions) {
    int at = 0;
    while (at < positions.length && positions[at] == at) {
      at++;
    }
    return at == positions.length;
  }
}
