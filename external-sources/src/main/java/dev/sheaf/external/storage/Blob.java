package dev.sheaf.external.storage;
import java.util.List;
import dev.sheaf.external.file.InputFile;

/// One version of a file. Reading fails once there is another.
public interface Blob {
  /// The bytes from `start` up to `end`.
  record Span(long start, long end) {}

  String name();

  long size();

  byte[] read(long position, int length);

  /// A file in which these spans can be read without waiting for the network.
  InputFile fetch(List<Span> spans);

  /// The heap that [#fetch] takes for them.
  long fetchedBytes(List<Span> spans);
}
