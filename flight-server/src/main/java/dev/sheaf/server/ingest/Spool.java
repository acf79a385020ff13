package dev.sheaf.server.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.server.log.Durable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/// The folder in which one load's files wait until they are whole. A slow client so holds no memory
/// and no open write, and the files can be read twice, or from their end.
final class Spool {
  /// What uploads leave free on the disk, for the log and for the segments that they become.
  private static final long RESERVED_BYTES = 256 << 20;

  private static final long CHECKED_BYTES = 16 << 20;
  private static final String MANIFEST = "prepared";

  private final Path folder;
  private final List<String> names = new ArrayList<>();
  private @Nullable FileChannel current;
  private long bytes;

  Spool(Path folder, List<String> names) {
    this.folder = folder;
    this.names.addAll(names);
  }

  List<String> names() {
    return List.copyOf(names);
  }

  /// Starts the next file, which messages call `name`.
  void start(String name) throws IOException {
    endFile();
    Files.createDirectories(folder);
    current =
        FileChannel.open(
            pathOf(names.size()), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    names.add(name);
  }

  void append(ByteBuffer piece) throws IOException {
    long before = bytes;
    bytes += piece.remaining();
    if (bytes / CHECKED_BYTES > before / CHECKED_BYTES
        && Files.getFileStore(folder).getUsableSpace() < RESERVED_BYTES) {
      throw new IOException("the disk is nearly full");
    }
    while (piece.hasRemaining()) {
      requireNonNull(current).write(piece);
    }
  }

  InputFile file(int index) {
    return InputFile.of(names.get(index), pathOf(index));
  }

  /// Makes the files outlast a crash, with what it takes to load them.
  void keep(Prepared manifest) throws IOException {
    endFile();
    Files.createDirectories(folder);
    for (int index = 0; index < names.size(); index++) {
      Durable.sync(pathOf(index));
    }
    Path draft = Files.write(folder.resolve(MANIFEST + ".new"), manifest.toBytes());
    Durable.sync(draft);
    Durable.rename(draft, folder.resolve(MANIFEST));
    Path parent = requireNonNull(folder.getParent());
    Durable.sync(parent);
    Durable.sync(requireNonNull(parent.getParent()));
  }

  List<Long> checksums() throws IOException {
    List<Long> checksums = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      try (CheckedInputStream file =
          new CheckedInputStream(Files.newInputStream(pathOf(index)), new CRC32C())) {
        file.transferTo(OutputStream.nullOutputStream());
        checksums.add(file.getChecksum().getValue());
      }
    }
    return checksums;
  }

  /// What [#keep] has left in a folder, if anything.
  static Optional<Prepared> kept(Path folder) throws IOException {
    Path manifest = folder.resolve(MANIFEST);
    return Files.exists(manifest)
        ? Optional.of(Prepared.of(Files.readAllBytes(manifest), manifest))
        : Optional.empty();
  }

  void remove() throws IOException {
    endFile();
    if (Files.deleteIfExists(folder.resolve(MANIFEST))) {
      Durable.sync(folder);
    }
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void endFile() throws IOException {
    try (FileChannel _ = current) {
      current = null;
    }
  }

  private Path pathOf(int index) {
    return folder.resolve(Integer.toString(index));
  }
}
