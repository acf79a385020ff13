package dev.sheaf.planner.catalog;

/// The codec that a table's pages may get on top of their encoding.
public enum Compression {
  NONE,
  LZ4,
  ZSTD
}
