package dev.sheaf.server.cli;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.server.flight.FileUploads;
import dev.sheaf.server.history.Json;
import dev.sheaf.server.statement.LoadRequest;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// Hands a load's files to the server, which reads them, and shows how far it has got.
final class FileSender {
  private static final int PIECE_BYTES = 1 << 20;
  private static final Duration POLL = Duration.ofMillis(250);

  private final Connection connection;
  private final ProgressBar progress;

  /// @param path null for standard input
  /// @param file null for that, and for a pipe
  record Input(String name, @Nullable Path path, @Nullable InputFile file) {
    /// A name that the shell has already expanded may itself hold a wildcard's characters.
    static Stream<Input> find(String pattern) {
      if (pattern.equals("-")) {
        return Stream.of(new Input("standard input", null, null));
      }
      Path path = Path.of(pattern);
      if (Files.exists(path) && !Files.isDirectory(path)) {
        return Stream.of(
            new Input(pattern, path, Files.isRegularFile(path) ? InputFile.of(path) : null));
      }
      return FileFinder.anywhere().find(pattern).stream()
          .map(file -> new Input(file.name(), file.path(), file));
    }

    ReadableByteChannel open() throws IOException {
      return path == null ? Channels.newChannel(System.in) : FileChannel.open(path);
    }
  }

  FileSender(Connection connection, ProgressBar progress) {
    this.connection = connection;
    this.progress = progress;
  }

  FileUploads.Reply load(LoadRequest request, List<Input> inputs) {
    List<FileUploads.File> files =
        inputs.stream()
            .map(
                input ->
                    new FileUploads.File(
                        input.name, input.file == null ? "" : connection.lend(input.file)))
            .toList();
    Any command =
        Any.newBuilder()
            .setTypeUrl(FileUploads.TYPE)
            .setValue(ByteString.copyFromUtf8(Json.write(new FileUploads.Request(request, files))))
            .build();
    try (VectorSchemaRoot root =
            VectorSchemaRoot.create(FileUploads.PIECES, connection.allocator());
        ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())) {
      byte[] reply =
          connection.put(
              command,
              root,
              send -> {
                long total =
                    IntStream.range(0, inputs.size())
                        .filter(i -> files.get(i).token().isEmpty())
                        .mapToObj(i -> inputs.get(i).file)
                        .mapToLong(file -> file == null ? 0 : file.size())
                        .sum();
                long sent = 0;
                for (int index = 0; index < inputs.size(); index++) {
                  sent =
                      files.get(index).token().isEmpty()
                          ? send(inputs.get(index), index, root, send, sent, total)
                          : sent;
                }
                var _ =
                    watcher.scheduleWithFixedDelay(
                        this::showRows, POLL.toMillis(), POLL.toMillis(), TimeUnit.MILLISECONDS);
              });
      return Json.read(reply, FileUploads.Reply.class);
    }
  }

  private long send(
      Input input, int index, VectorSchemaRoot root, Runnable send, long before, long total) {
    IntVector position = (IntVector) root.getVector(0);
    VarBinaryVector bytes = (VarBinaryVector) root.getVector(1);
    if (bytes.getByteCapacity() < PIECE_BYTES) {
      bytes.allocateNew(PIECE_BYTES, 1);
    }
    long sent = before;
    try (ReadableByteChannel source = input.open()) {
      for (int count = PIECE_BYTES; count == PIECE_BYTES; ) {
        count = IOUtils.read(source, bytes.getDataBuffer().nioBuffer(0, PIECE_BYTES));
        position.setSafe(0, index);
        bytes.setLastSet(-1);
        bytes.setIndexDefined(0);
        bytes.setValueLengthSafe(0, count);
        root.setRowCount(1);
        send.run();
        sent += count;
        progress.showSent(sent, total);
      }
    } catch (IOException e) {
      throw InputFile.unreadable(input.name, e);
    }
    if (input.file != null) {
      input.file.checkUnchanged();
    }
    return sent;
  }

  private void showRows() {
    Completion completion = connection.completion();
    if (completion.total() > 0) {
      progress.show(completion.rows(), completion.total());
    }
  }
}
