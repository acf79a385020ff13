package dev.sheaf.spark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The record batches of one ticket, which Spark reads where they lie. */
final class Batches implements PartitionReader<ColumnarBatch> {
  private final Download download;
  private @Nullable VectorSchemaRoot root;

  Batches(Login login, byte[] ticket) {
    this.download = new Download(login.channel(), ticket);
  }

  @Override
  public boolean next() {
    Download.Piece piece = download.next();
    if (piece == null) {
      return false;
    }
    if (root == null) {
      root =
          VectorSchemaRoot.create(
              MessageSerializer.deserializeSchema(piece.header()), Server.MEMORY);
      return next();
    }
    // Arrow takes over one reference to the body.
    piece.body().getReferenceManager().retain();
    try (ArrowRecordBatch batch =
        MessageSerializer.deserializeRecordBatch(piece.header(), piece.body())) {
      new VectorLoader(root).load(batch);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public ColumnarBatch get() {
    VectorSchemaRoot batch = requireNonNull(root);
    return new ColumnarBatch(
        batch.getFieldVectors().stream().map(ArrowColumn::new).toArray(ColumnVector[]::new),
        batch.getRowCount());
  }

  @Override
  public void close() {
    try (download) {
      if (root != null) {
        root.close();
      }
    }
  }
}
