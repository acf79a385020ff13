package dev.sheaf.exec.type;

/// How the values of a SQL type are held in vectors and pages.
public enum PhysicalType {
  /// Two's complement integers of 1, 2, 4, 8 or 16 bytes. The width belongs to the vector.
  INTEGER,
  /// IEEE doubles. A FLOAT is a double that a float can hold exactly.
  REAL,
  /// Strings of bytes, compared unsigned.
  BYTES
}
