package dev.sheaf.exec.value;

import dev.sheaf.exec.type.DataType;

/// The values of an integer-backed type, as far as they fit 64 bits.
public record TypeRange(long min, long max) {
  public static TypeRange of(DataType type) {
    return switch (type.kind()) {
      case NULL, BOOLEAN -> new TypeRange(0, 1);
      case TINYINT -> new TypeRange(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT -> new TypeRange(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> new TypeRange(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case DECIMAL -> {
        long max = type.isWide() ? Long.MAX_VALUE : Int128.powerOfTen(type.precision()) - 1;
        yield new TypeRange(type.isWide() ? Long.MIN_VALUE : -max, max);
      }
      case BIGINT, LARGEINT -> new TypeRange(Long.MIN_VALUE, Long.MAX_VALUE);
      case DATE -> new TypeRange(Dates.FIRST_DAY, Dates.LAST_DAY);
      case DATETIME, TIMESTAMPTZ -> new TypeRange(Dates.FIRST_MICROS, Dates.LAST_MICROS);
      case TIME -> new TypeRange(0, Dates.DAY - 1);
      case FLOAT, DOUBLE, CHAR, VARCHAR, VARBINARY, JSON, ARRAY, MAP, STRUCT, HLL, BITMAP ->
          throw new IllegalArgumentException(type + " is not held as an integer");
    };
  }

  public boolean contains(long value) {
    return value >= min && value <= max;
  }
}
