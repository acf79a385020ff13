package dev.sheaf.server.log;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/// File operations that outlast a loss of power.
public final class Durable {
  private Durable() {}

  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /// Forces a file's bytes, or a folder's names, to the disk.
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  /// Makes a file appear whole or not at all.
  public static void write(Path file, Content content) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".tmp");
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16)) {
        content.writeTo(out);
      }
      sync(draft);
      rename(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  public static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    sync(requireNonNull(to.toAbsolutePath().getParent()));
  }
}
