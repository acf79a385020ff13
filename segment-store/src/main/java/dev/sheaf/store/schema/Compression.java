package dev.sheaf.store.schema;

/// The general-purpose codec that goes on top of a page's encoding, where it saves enough.
public enum Compression {
  NONE,
  LZ4,
  ZSTD
}
