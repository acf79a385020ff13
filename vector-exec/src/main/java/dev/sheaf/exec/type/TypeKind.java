package dev.sheaf.exec.type;

/// A SQL type without its parameters.
public enum TypeKind {
  /// The type of a bare NULL, which casts to every other.
  NULL(PhysicalType.INTEGER),
  /// 0 or 1.
  BOOLEAN(PhysicalType.INTEGER),
  TINYINT(PhysicalType.INTEGER),
  SMALLINT(PhysicalType.INTEGER),
  INT(PhysicalType.INTEGER),
  BIGINT(PhysicalType.INTEGER),
  /// 128 bits.
  LARGEINT(PhysicalType.INTEGER),
  FLOAT(PhysicalType.REAL),
  DOUBLE(PhysicalType.REAL),
  /// The value times ten to the power of the scale.
  DECIMAL(PhysicalType.INTEGER),
  CHAR(PhysicalType.BYTES),
  VARCHAR(PhysicalType.BYTES),
  VARBINARY(PhysicalType.BYTES),
  /// Days since 1970-01-01.
  DATE(PhysicalType.INTEGER),
  /// Microseconds since 1970-01-01 00:00:00 on a wall clock.
  DATETIME(PhysicalType.INTEGER),
  /// Microseconds since 1970-01-01 00:00:00 UTC.
  TIMESTAMPTZ(PhysicalType.INTEGER),
  /// Microseconds since midnight.
  TIME(PhysicalType.INTEGER),
  JSON(PhysicalType.BYTES),
  ARRAY(PhysicalType.BYTES),
  MAP(PhysicalType.BYTES),
  STRUCT(PhysicalType.BYTES),
  HLL(PhysicalType.BYTES),
  BITMAP(PhysicalType.BYTES);

  private final PhysicalType physical;

  TypeKind(PhysicalType physical) {
    this.physical = physical;
  }

  public PhysicalType physical() {
    return physical;
  }
}
