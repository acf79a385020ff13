package dev.sheaf.server.log;

import java.util.OptionalLong;

/// A durable sequence of entries, which are applied in order to a [LogState].
public interface Log extends AutoCloseable {
  int MAX_ENTRY_BYTES = 16 << 20;

  /// Whether an entry may draw on the disk space that the log keeps back.
  enum Purpose {
    ORDINARY,
    FREES_SPACE
  }

  /// Returns once the entry is durable and this node has applied it. Entries that are appended at
  /// the same time share one sync.
  ///
  /// @return what [LogState#apply] answered
  byte[] append(byte[] entry, Purpose purpose);

  /// How far this node has got, if the log may deliver an entry twice.
  default OptionalLong positionIfResending() {
    return OptionalLong.empty();
  }

  @Override
  void close();
}
