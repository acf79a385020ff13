package dev.sheaf.external.file;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/// A regular file, as it was when it was found.
///
/// @param name what messages call it
public record InputFile(String name, long size, Place place) {
  public sealed interface Place {}

  /// `path` has no links in it.
  record OnDisk(Path path, FileTime modified, @Nullable Object fileKey) implements Place {}

  /// One that is not on the disk, and never changes.
  public non-sealed interface Elsewhere extends Place {
    /// Bytes that start at or before the position, by where they start, or null if it has none.
    Map.@Nullable Entry<Long, byte[]> around(long position);
  }

  /// One of which only these parts can be read.
  public static InputFile ofSpans(String name, long size, NavigableMap<Long, byte[]> spans) {
    return new InputFile(name, size, (Elsewhere) spans::floorEntry);
  }

  /// That of one on the disk.
  public Path path() {
    return ((OnDisk) place).path;
  }

  /// The file at exactly this path: no character is a wildcard.
  public static InputFile of(Path path) {
    return of(path.toString(), path);
  }

  public static InputFile of(String name, Path path) {
    try {
      Path real = path.toRealPath();
      BasicFileAttributes attributes = Files.readAttributes(real, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        String problem = attributes.isDirectory() ? "is a folder" : "is not a regular file";
        throw new SheafException(ErrorCode.INVALID_INPUT, name + " " + problem);
      }
      return new InputFile(
          name,
          attributes.size(),
          new OnDisk(real, attributes.lastModifiedTime(), attributes.fileKey()));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /// Whatever was learnt about a file that has changed may no longer hold.
  public void checkUnchanged() {
    try {
      if (place instanceof OnDisk(Path path, FileTime modified, _)
          && (Files.size(path) != size || !Files.getLastModifiedTime(path).equals(modified))) {
        throw changed();
      }
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  public OpenFile open() {
    checkUnchanged();
    try {
      return new OpenFile(
          this,
          place instanceof Elsewhere
              ? null
              : FileChannel.open(path(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  public SheafException error(ErrorCode code, String problem) {
    return new SheafException(code, name + ": " + problem);
  }

  public SheafException error(ErrorCode code, long line, String problem) {
    return new SheafException(code, "%s, line %d: %s".formatted(name, line, problem));
  }

  public SheafException changed() {
    return error(ErrorCode.CONFLICT, "the file changed while it was being read; try again");
  }

  public static SheafException unreadable(String name, IOException cause) {
    return switch (cause) {
      case NoSuchFileException _ ->
          new SheafException(ErrorCode.NOT_FOUND, "There is no file " + name, cause);
      case AccessDeniedException _ ->
          new SheafException(ErrorCode.PERMISSION_DENIED, name + ": permission denied", cause);
      case FileSystemException refusal ->
          new SheafException(ErrorCode.IO_ERROR, name + ": " + refusal.getReason(), cause);
      default -> new SheafException(ErrorCode.IO_ERROR, name + ": " + cause, cause);
    };
  }
}
