package dev.sheaf.store.encoding;

/// The ways to store a run of integers. The ordinal is the tag on disk: add only at the end.
public enum Encoding {
  CONSTANT,
  BYTE_PACKED,
  BIT_PACKED,
  DELTA,
  RUN_LENGTH,
  SPARSE,
  SCALED,
  BIT_SHUFFLED
}
