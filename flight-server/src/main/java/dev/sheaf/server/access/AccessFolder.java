package dev.sheaf.server.access;

import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/// The part of a data folder that holds secrets, which only its owner may read.
public final class AccessFolder {
  private final Path folder;

  public AccessFolder(Path dataFolder) {
    this.folder = dataFolder.resolve("access");
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  /// The file's text, or nothing if there is no such file.
  public Optional<String> read(String name) {
    try {
      return Optional.of(Files.readString(file(name)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  /// Writes a whole file or none of it, durably.
  public void write(String name, String text) {
    try {
      Files.createDirectories(folder, permissions("rwx------"));
      Path draft = Files.createTempFile(folder, name, ".tmp", permissions("rw-------"));
      Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file(name), StandardCopyOption.ATOMIC_MOVE);
      sync(folder);
      sync(folder.resolve(".."));
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  public void delete(String name) {
    try {
      Files.deleteIfExists(file(name));
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }

  private static FileAttribute<?> permissions(String mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
  }
}
