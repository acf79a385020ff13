package dev.sheaf.spark;

import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The record batches of one ticket, which Spark reads where they lie. */
final class Batches implements PartitionReader<ColumnarBatch> {
  private final FlightStream stream;

  Batches(Login login, byte[] ticket) {
    this.stream = login.flight().getStream(new Ticket(ticket), login.credential());
  }

  @Override
  public boolean next() {
    return stream.next();
  }

  @Override
  public ColumnarBatch get() {
    VectorSchemaRoot root = stream.getRoot();
    return new ColumnarBatch(
        root.getFieldVectors().stream().map(ArrowColumn::new).toArray(ColumnVector[]::new),
        root.getRowCount());
  }

  /** Stops the query, if it has not ended. */
  @Override
  public void close() {
    AutoCloseables.closeNoChecked(stream);
  }
}
