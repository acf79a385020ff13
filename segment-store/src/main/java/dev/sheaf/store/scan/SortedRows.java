package dev.sheaf.store.scan;

import dev.sheaf.exec.kernel.BinarySearch;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.index.PrefixIndex;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.SegmentColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Searches and reads a few columns of a segment that is sorted by the first of them. One thread
/// uses it, for one segment after another.
public final class SortedRows implements AutoCloseable {
  private final Scratch scratch;
  private final ReadCounts counts = new ReadCounts();
  private final LazyColumns decoded;
  private final LazyColumns flat;
  private final VectorBuffer single;
  private final List<SegmentCursor> cursors = new ArrayList<>();
  private List<SegmentColumn> columns = List.of();
  private int rows;

  public SortedRows(Workspace workspace) {
    this.scratch = new Scratch(workspace);
    this.decoded = new LazyColumns(workspace);
    this.flat = new LazyColumns(workspace);
    this.single = workspace.newVectorBuffer();
  }

  /// Goes on to these columns, none of them nested, of a segment with so many rows.
  public SortedRows moveTo(List<SegmentColumn> next, int rowCount) {
    close();
    columns = next;
    rows = rowCount;
    next.forEach(column -> cursors.add(new SegmentCursor(column, scratch, counts)));
    return this;
  }

  /// The values of the first `width` columns.
  public List<Value> keyAt(int row, int width) {
    return IntStream.range(0, width).mapToObj(column -> valueAt(row, column)).toList();
  }

  /// The first row whose leading columns are above `key`, or with `orEqual` not below it.
  public int search(List<Value> key, boolean orEqual) {
    IntPredicate passes = row -> compare(row, key) >= (orEqual ? 0 : 1);
    int blocks = Math.ceilDiv(rows, PrefixIndex.STRIDE);
    int block = BinarySearch.first(0, blocks, each -> passes.test(each * PrefixIndex.STRIDE));
    int end = Math.min(rows, block * PrefixIndex.STRIDE);
    return BinarySearch.first(Math.max(0, (block - 1) * PrefixIndex.STRIDE), end, passes);
  }

  /// A row, `from` or later, before which all are below `key`. It is found without reading pages,
  /// and at most one block of the prefix index too early.
  public int skipTo(List<Value> key, int from) {
    IntPredicate above = block -> compare(block * PrefixIndex.STRIDE, key) > 0;
    int blocks = Math.ceilDiv(rows, PrefixIndex.STRIDE);
    int next = from / PrefixIndex.STRIDE + 1;
    return next >= blocks || above.test(next)
        ? from
        : (BinarySearch.first(next + 1, blocks, above) - 1) * PrefixIndex.STRIDE;
  }

  /// At least one row from `from`, and none from `limit` on, in flat vectors that are read when
  /// they are asked for. They are valid until the next call of any method.
  public Batch read(int from, int limit) {
    int end = Math.min(limit, from + Batch.MAX_ROWS);
    for (SegmentCursor cursor : cursors) {
      end = Math.min(end, cursor.zoneEnd(from));
    }
    int count = end - from;
    flat.reset(cursors.size());
    LazyColumns.Producer producer =
        (column, into) ->
            into.flatten(cursors.get(column).read(from, count, decoded.buffer(column)));
    return new LazyBatch(count, cursors.size(), column -> flat.get(column, producer));
  }

  @Override
  public void close() {
    cursors.forEach(SegmentCursor::release);
    cursors.clear();
  }

  private int compare(int row, List<Value> key) {
    int order = 0;
    for (int column = 0; order == 0 && column < key.size(); column++) {
      order = valueAt(row, column).compareTo(key.get(column));
    }
    return order;
  }

  private Value valueAt(int row, int column) {
    PrefixIndex index = row % PrefixIndex.STRIDE == 0 ? columns.get(column).prefixIndex() : null;
    Value known = index == null ? null : index.whole(row / PrefixIndex.STRIDE);
    return known != null ? known : cursors.get(column).read(row, 1, single).get(0);
  }
}
