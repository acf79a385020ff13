package dev.sheaf.spark;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Sends one task's rows to a stage, as record batches. */
final class PartWriter implements DataWriter<InternalRow> {
  private static final int BATCH_BYTES = 2 << 20;
  private static final long PAUSE_NANOS = 500_000;

  private final Factory target;
  private final String part;
  private final VectorSchemaRoot root;
  private final List<ValueWriter> columns;
  private final AsyncPutListener answer = new AsyncPutListener();
  private FlightClient.@Nullable ClientStreamListener upload;
  private int rows;
  private long bytes;

  record Factory(Login login, String stage, StructType schema) implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long task) {
      return new PartWriter(this, partition + "-" + task);
    }
  }

  /**
   * @param parts none if the task had no rows
   */
  record Written(List<String> parts) implements WriterCommitMessage {}

  private PartWriter(Factory target, String part) {
    this.target = target;
    this.part = part;
    this.root =
        VectorSchemaRoot.create(
            new Schema(Types.toArrow("", target.schema, false).getChildren()), Server.MEMORY);
    this.columns = root.getFieldVectors().stream().map(ValueWriter::of).toList();
  }

  @Override
  public void write(InternalRow row) {
    for (int column = 0; column < columns.size(); column++) {
      bytes += columns.get(column).write(row, column, rows);
    }
    rows++;
    if (bytes >= BATCH_BYTES) {
      send();
    }
  }

  @Override
  public WriterCommitMessage commit() {
    if (rows > 0) {
      send();
    }
    if (upload == null) {
      return new Written(List.of());
    }
    upload.completed();
    answer.getResult();
    return new Written(List.of(part));
  }

  @Override
  public void abort() {
    if (upload != null && !answer.isCancelled()) {
      upload.error(new CancellationException("The task failed"));
    }
  }

  @Override
  public void close() {
    root.close();
  }

  private void send() {
    if (upload == null) {
      CommandStatementIngest command =
          CommandStatementIngest.newBuilder()
              .setTransactionId(ByteString.copyFromUtf8(target.stage))
              .putOptions("part", part)
              .build();
      upload =
          target
              .login
              .flight()
              .startPut(
                  FlightDescriptor.command(Any.pack(command).toByteArray()),
                  root,
                  answer,
                  target.login.credential());
    }
    // Arrow would wait for the server by spinning, and offers no event to wait for.
    while (!upload.isReady() && !answer.isCancelled()) {
      LockSupport.parkNanos(PAUSE_NANOS);
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("The task was killed");
      }
    }
    // The server's verdict may come before all the rows have been sent.
    if (answer.isCancelled()) {
      answer.getResult();
    }
    root.setRowCount(rows);
    upload.putNext();
    root.getFieldVectors().forEach(FieldVector::reset);
    rows = 0;
    bytes = 0;
  }
}
