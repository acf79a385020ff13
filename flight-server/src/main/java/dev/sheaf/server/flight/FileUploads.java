package dev.sheaf.server.flight;

import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.history.LoadRecord;
import dev.sheaf.server.ingest.LabelInUse;
import dev.sheaf.server.ingest.LoadJob;
import dev.sheaf.server.ingest.LoadJobs;
import dev.sheaf.server.statement.FileLoad;
import dev.sheaf.server.statement.LoadRequest;
import dev.sheaf.server.statement.Session;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The call by which the command line loads files: a DoPut whose command is a [Request], and whose
/// rows are pieces of the files. Its one answer is a [Reply]. Both are JSON.
public final class FileUploads {
  public static final String TYPE = "type.googleapis.com/sheaf.Load";

  /// Each row has the position of a file, and its next bytes.
  public static final Schema PIECES =
      ArrowTypes.toArrow(
          List.of(
              new Field("file", DataType.INT, false),
              new Field("bytes", DataType.VARBINARY, false)));

  private final LoadJobs jobs;

  public record Request(LoadRequest load, List<File> files) {}

  /// One of the files.
  ///
  /// @param token from [LoadJobs#lend], or empty if its bytes are sent
  public record File(String name, String token) {}

  /// How the load ended.
  ///
  /// @param record null if the label had been used, and nothing was loaded
  /// @param created the name and type of each column, if the load made the table
  public record Reply(
      @Nullable LoadRecord record, List<List<String>> created, List<String> remarks) {}

  FileUploads(LoadJobs jobs) {
    this.jobs = jobs;
  }

  void accept(
      byte[] command,
      Session session,
      FlightStream stream,
      FlightProducer.StreamListener<PutResult> acks) {
    Request request = Json.read(command, Request.class);
    Pieces pieces = new Pieces(stream);
    Reply reply;
    try {
      LoadJob job = jobs.begin(session, request.load, LoadRecord.Kind.COMMAND);
      for (int index = 0; index < request.files.size(); index++) {
        File file = request.files.get(index);
        int position = index;
        if (file.token.isEmpty()) {
          job.receive(file.name, receiver -> pieces.send(position, receiver));
        } else {
          job.add(() -> jobs.takeLent(file.token));
        }
      }
      FileLoad.Outcome outcome = job.commit(session, Calls.cancellation());
      reply =
          new Reply(
              job.record(),
              outcome.created().stream()
                  .map(field -> List.of(field.name(), field.type().toString()))
                  .toList(),
              outcome.remarks());
    } catch (LabelInUse e) {
      if (e.state() != LoadRecord.State.FINISHED) {
        throw new SheafException(
            ErrorCode.ALREADY_EXISTS, "Another load with this label is under way", e);
      }
      reply = new Reply(null, List.of(), List.of());
    }
    byte[] answer = Json.write(reply).getBytes(StandardCharsets.UTF_8);
    try (BufferAllocator allocator = new RootAllocator();
        ArrowBuf buffer = allocator.buffer(answer.length)) {
      buffer.writeBytes(answer);
      acks.onNext(PutResult.metadata(buffer));
    }
  }

  private static final class Pieces {
    private final FlightStream stream;
    private boolean isWaiting;
    private boolean hasEnded;

    Pieces(FlightStream stream) {
      this.stream = stream;
    }

    void send(int file, LoadJob.Receiver receiver) throws IOException {
      while (isWaiting || advance()) {
        VectorSchemaRoot root = stream.getRoot();
        if (!root.getSchema().equals(PIECES) || root.getRowCount() != 1) {
          throw new SheafException(
              ErrorCode.INVALID_INPUT,
              "A load's record batches must each have one piece of a file");
        }
        isWaiting = ((IntVector) root.getVector(0)).get(0) != file;
        if (isWaiting) {
          return;
        }
        VarBinaryVector bytes = (VarBinaryVector) root.getVector(1);
        ArrowBuf data = bytes.getDataBuffer();
        receiver.accept(data.nioBuffer(0, (int) Math.min(data.capacity(), bytes.getEndOffset(0))));
      }
    }

    private boolean advance() throws IOException {
      try {
        hasEnded = hasEnded || !stream.next();
        return !hasEnded;
      } catch (FlightRuntimeException e) {
        throw new IOException(e);
      }
    }
  }
}
