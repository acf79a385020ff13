package dev.sheaf.external.export;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.apache.commons.io.output.CloseShieldOutputStream;

/// A file that is written under a hidden name, and takes its own only once it is whole and on disk.
final class DraftFile implements AutoCloseable {
  private final String name;
  private final Path place;
  private final boolean overwrites;
  private final Path draft;
  private final FileChannel channel;

  DraftFile(String name, Path place, boolean overwrites) throws IOException {
    this.name = name;
    this.place = place;
    this.overwrites = overwrites;
    if (Files.exists(place) && !Files.isRegularFile(place)) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT,
          name + " is not a regular file; to write into a folder, end its name with /");
    }
    if (!overwrites && Files.exists(place)) {
      throw exists();
    }
    this.draft = place.resolveSibling(".sheaf-" + UUID.randomUUID() + ".tmp");
    this.channel = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    if (Files.exists(place)) {
      Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(place));
    }
  }

  /// Closing it closes nothing.
  OutputStream stream() {
    return CloseShieldOutputStream.wrap(Channels.newOutputStream(channel));
  }

  void publish() throws IOException {
    channel.force(true);
    try {
      if (overwrites) {
        Files.move(draft, place, StandardCopyOption.ATOMIC_MOVE);
      } else {
        link();
      }
    } catch (FileAlreadyExistsException _) {
      throw exists();
    }
    try (FileChannel folder = FileChannel.open(requireNonNull(place.getParent()))) {
      folder.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(draft);
    }
  }

  /// Unlike a rename, a link cannot replace a file that has appeared meanwhile. Not every disk has
  /// links.
  private void link() throws IOException {
    try {
      Files.createLink(place, draft);
    } catch (FileSystemException _) {
      Files.move(draft, place);
    }
  }

  private SheafException exists() {
    return new SheafException(
        ErrorCode.ALREADY_EXISTS, name + " exists; to replace it, set the option overwrite");
  }
}
