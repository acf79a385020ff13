package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.expr.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;

/// The types of the aggregates' results.
final class AggregateTypes {
  private AggregateTypes() {}

  static DataType resultOf(AggregateFunction function, List<DataType> arguments) {
    DataType first = arguments.isEmpty() ? DataType.NULL : arguments.getFirst();
    return switch (function) {
      case SUM -> sumOf(first);
      case AVG -> first.isDecimal() ? decimal(averageScale(first)) : DataType.DOUBLE;
      case MIN, MAX, ANY_VALUE, MIN_BY, MAX_BY, BIT_AND, BIT_OR, BIT_XOR -> first;
      case MODE, PERCENTILE_DISC, ARRAY_UNIQUE_AGG -> first;
      case PERCENTILE_CONT -> Coercions.hasDate(first) ? first : DataType.DOUBLE;
      case PERCENTILE_ARRAY -> DataType.array(DataType.DOUBLE);
      case RETENTION -> DataType.array(DataType.BOOLEAN);
      case ARRAY_AGG, COLLECT_LIST, TOPN_ARRAY -> DataType.array(first);
      case MAP_AGG -> DataType.map(first, arguments.getLast());
      case APPROX_TOP_K ->
          DataType.array(
              DataType.struct(
                  List.of(
                      new Field("item", first, true), new Field("count", DataType.BIGINT, true))));
      default -> new DataType(TypeKind.valueOf(function.signatures().getFirst().result()), 0, 0);
    };
  }

  private static DataType sumOf(DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> decimal(type.scale());
      case FLOAT, DOUBLE -> DataType.DOUBLE;
      case LARGEINT -> DataType.LARGEINT;
      default -> DataType.BIGINT;
    };
  }

  private static DataType decimal(int scale) {
    return DataType.decimal(DataType.MAX_DECIMAL_DIGITS, scale);
  }

  /// Six more places, up to twelve, as in StarRocks, but never at the cost of whole digits.
  private static int averageScale(DataType type) {
    int wanted = Math.max(type.scale(), Math.min(type.scale() + 6, 12));
    return Math.min(wanted, DataType.MAX_DECIMAL_DIGITS - type.precision() + type.scale());
  }
}
