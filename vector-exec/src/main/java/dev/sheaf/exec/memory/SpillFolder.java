package dev.sheaf.exec.memory;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/// Where statements spill.
///
/// @param reservedBytes the space on its disk that spilling leaves free, for the log and for loads
public record SpillFolder(Path path, long reservedBytes) {
  private static final long RESERVED_BYTES = 256 << 20;
  private static final String SUFFIX = ".spill";

  static SpillFolder temporary() {
    return new SpillFolder(Path.of(System.getProperty("java.io.tmpdir")), RESERVED_BYTES);
  }

  /// Makes a folder that only this process uses, or empties it: a crash in the instant between the
  /// opening of a file and the removal of its name leaves it behind.
  public static SpillFolder claim(Path path) throws IOException {
    Files.createDirectories(path);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path, "*" + SUFFIX)) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    return new SpillFolder(path, RESERVED_BYTES);
  }

  /// A file that loses its name as it is opened, so that it ends with the process however that
  /// does.
  FileChannel openFile() throws IOException {
    return FileChannel.open(
        path.resolve(UUID.randomUUID() + SUFFIX),
        Set.of(
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  void checkRoomFor(long bytes) throws IOException {
    if (Files.getFileStore(path).getUsableSpace() - bytes < reservedBytes) {
      throw new IOException("its disk is nearly full");
    }
  }
}
