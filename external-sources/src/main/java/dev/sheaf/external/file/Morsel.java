package dev.sheaf.external.file;

import dev.sheaf.exec.vector.Batch;

/// A part of a file that can be read by itself.
public interface Morsel {
  long rows();

  /// Its size on disk.
  long bytes();

  /// Reads one morsel after another, on one thread at a time.
  interface Reader {
    /// Moves to the start of the morsel with this index.
    void open(int morsel);

    /// From 1 to `maxRows` further rows. The morsel has at least that many left.
    Batch next(int maxRows);

    void close();
  }
}
