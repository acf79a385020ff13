package dev.sheaf.spark;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Names and values as SQL text. */
final class Sql {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private Sql() {}

  static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  static String string(String text) {
    return "'" + escaped(text) + "'";
  }

  static String escaped(String text) {
    return text.replace("\\", "\\\\").replace("'", "''");
  }

  /**
   * Empty if Sheaf cannot hold it.
   *
   * @param value in Spark's internal form
   */
  static Optional<String> literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return Optional.of("NULL");
    }
    if (value instanceof UTF8String text) {
      return type.equals(DataTypes.StringType) && text.isValid()
          ? Optional.of(string(text.toString()))
          : Optional.empty();
    }
    if (value instanceof byte[] bytes) {
      return Optional.of("x'" + HexFormat.of().formatHex(bytes) + "'");
    }
    if (value instanceof Decimal decimal) {
      return Optional.of(cast(decimal.toJavaBigDecimal().toPlainString(), type));
    }
    if (value instanceof Float || value instanceof Double) {
      return Optional.of(cast(value.toString(), type));
    }
    if (type.equals(DataTypes.DateType)) {
      return inRange(EPOCH.plusDays((Integer) value))
          .map(day -> cast(day.toLocalDate().toString(), type));
    }
    if (type.equals(DataTypes.TimestampType) || type.equals(DataTypes.TimestampNTZType)) {
      String zone = type.equals(DataTypes.TimestampType) ? "+00:00" : "";
      return inRange(EPOCH.plus((Long) value, ChronoUnit.MICROS))
          .map(time -> cast(TIMESTAMP.format(time) + zone, type));
    }
    boolean isPlain = value instanceof Boolean || type instanceof IntegralType;
    return isPlain ? Optional.of(value.toString()) : Optional.empty();
  }

  private static Optional<LocalDateTime> inRange(LocalDateTime time) {
    return Optional.of(time).filter(each -> each.getYear() >= 0 && each.getYear() <= 9999);
  }

  private static String cast(String text, DataType type) {
    return "CAST(" + string(text) + " AS " + Types.toSql(type) + ")";
  }
}
