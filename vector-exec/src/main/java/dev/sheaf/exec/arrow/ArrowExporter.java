package dev.sheaf.exec.arrow;

import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/// Gathers batches into Arrow record batches of a chosen size, in the types of [ArrowTypes].
///
/// The record batches live in the workspace's memory, which is reused: nothing is allocated for
/// each one, and each is valid only until the consumer returns.
public final class ArrowExporter {
  /// Few enough that a client which handles a record batch at a time never waits long for one.
  private static final int MAX_ROWS = 1 << 17;

  private final VectorSchemaRoot root;
  private final long targetBytes;
  private final Runnable consumer;
  private final ColumnExporter[] columns;
  private final FlatVector[] vectors;
  private final long fixedBytesPerRow;
  private int rows;
  private long bytes;

  /// @param root has the Arrow form of `fields`; the caller closes it
  /// @param targetBytes the most that a record batch of several rows holds
  /// @param consumer runs each time that `root` holds a record batch
  public ArrowExporter(
      List<Field> fields,
      VectorSchemaRoot root,
      long targetBytes,
      Workspace workspace,
      Runnable consumer) {
    this.root = root;
    this.targetBytes = targetBytes;
    this.consumer = consumer;
    this.columns = new ColumnExporter[fields.size()];
    this.vectors = new FlatVector[fields.size()];
    long rowBytes = 1;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnExporter(fields.get(i).type(), workspace);
      rowBytes += Math.max(Integer.BYTES, ArrowTypes.width(fields.get(i).type()));
    }
    this.fixedBytesPerRow = rowBytes;
  }

  /// Copies the rows, and hands over each record batch that they fill.
  public void append(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      vectors[i] = columns[i].flatten(batch.column(i));
    }
    for (int from = 0; from < batch.rows(); ) {
      int count = batch.rows() - from;
      long size = size(from, count);
      if (rows > 0 && (bytes + size > targetBytes || rows + count > MAX_ROWS)) {
        flush();
      }
      while (count > 1 && size > targetBytes) {
        count /= 2;
        size = size(from, count);
      }
      for (int i = 0; i < columns.length; i++) {
        columns[i].append(vectors[i].slice(from, count));
      }
      from += count;
      rows += count;
      bytes += size;
    }
  }

  /// Hands over the rows that are waiting, if there are any.
  public void flush() {
    if (rows == 0) {
      return;
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i].lendTo(root.getVector(i));
    }
    root.setRowCount(rows);
    consumer.run();
    root.clear();
    rows = 0;
    bytes = 0;
  }

  /// About how many bytes the rows that are waiting, or being handed over, take.
  public long bytes() {
    return bytes;
  }

  private long size(int from, int count) {
    long size = fixedBytesPerRow * count;
    for (FlatVector vector : vectors) {
      if (vector instanceof BytesVector strings) {
        size += ColumnExporter.totalLength(strings, from, count);
      }
    }
    return size;
  }
}
