package dev.sheaf.perf.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;

/// The Python process that holds ClickHouse. `clickhouse_worker.py` describes what they exchange.
final class ClickHouseWorker implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int FRAME_BYTES = 1 << 20;

  private final Process process;
  private final DataOutputStream requests;
  private final DataInputStream replies;

  /// What a statement gave.
  ///
  /// @param nanos measured in the worker, around the engine's call
  /// @param rows an Arrow stream, or empty if the statement is not a query
  record Reply(long nanos, byte[] rows) {}

  ClickHouseWorker(List<String> command) throws IOException {
    this.process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    this.requests = new DataOutputStream(process.getOutputStream());
    this.replies = new DataInputStream(process.getInputStream());
  }

  Reply query(String sql) throws IOException {
    request("query", sql);
    return reply();
  }

  void insert(String sql, TableReader rows) throws IOException {
    request("insert", sql);
    try (OutputStream frames = new BufferedOutputStream(new Frames(), FRAME_BYTES);
        ArrowStreamWriter writer =
            new ArrowStreamWriter(rows.getVectorSchemaRoot(), null, frames)) {
      rows.copyTo(writer);
    }
    requests.writeInt(0);
    var _ = reply();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  private void request(String kind, String sql) throws IOException {
    try (Frames frames = new Frames()) {
      frames.write(kind.getBytes(UTF_8));
      frames.write(sql.getBytes(UTF_8));
    }
  }

  private Reply reply() throws IOException {
    requests.flush();
    try {
      boolean succeeded = replies.readBoolean();
      long nanos = replies.readLong();
      byte[] body = new byte[replies.readInt()];
      replies.readFully(body);
      if (succeeded) {
        return new Reply(nanos, body);
      }
      String error = new String(body, UTF_8);
      throw error.contains("(MEMORY_LIMIT_EXCEEDED)")
          ? new PeerOutOfMemoryException(error)
          : new IOException(error);
    } catch (EOFException e) {
      throw new IOException("ClickHouse's process has ended", e);
    }
  }

  @Override
  public void close() {
    try {
      requests.close();
      Uninterruptibles.getUninterruptibly(process.onExit(), PATIENCE);
    } catch (IOException | ExecutionException | TimeoutException e) {
      process.destroyForcibly();
      throw new IllegalStateException("ClickHouse had to be killed", e);
    }
  }

  /// Sends each write as a frame.
  private final class Frames extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      requests.writeInt(length);
      requests.write(bytes, offset, length);
    }
  }
}
