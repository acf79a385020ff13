package dev.sheaf.external.storage;

import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.util.List;

/// One version of a file. Reading fails once there is another.
public interface Blob {
  /// The bytes from `start` up to `end`.
  record Span(long start, long end) {}

  String name();

  long size();

  /// Equal only for the same bytes, reached with the same credentials.
  Object version();

  default byte[] read(long position, int length) {
    try (OpenFile open = asFile().open()) {
      return open.read(position, length);
    }
  }

  /// A file of which anything can be read, though that may wait for the network.
  InputFile asFile();

  /// A file in which these spans can be read without waiting for the network.
  default InputFile fetch(List<Span> spans) {
    return asFile();
  }

  /// The heap that [#fetch] takes for them.
  default long fetchedBytes(List<Span> spans) {
    return 0;
  }
}
