package dev.sheaf.external.parquet;

/// How a stored value becomes a Sheaf value.
enum Conversion {
  /// An integer, or the bits of a double, as it is.
  SAME,
  UNSIGNED_32,
  UNSIGNED_64,
  FLOAT,
  MILLIS,
  NANOS,
  /// The rest start from strings of bytes.
  BINARY,
  TEXT,
  JSON,
  UUID,
  HALF_FLOAT,
  BIG_ENDIAN_DECIMAL,
  /// Nanoseconds of the day, and then a Julian day.
  INT96_TIMESTAMP
}
