package dev.sheaf.store.statistics;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.schema.StoredColumn;

/// What has been written to a column.
///
/// @param bytes the total length of its strings
/// @param min a bound, as in a [ZoneMap]; NULL if there are no values, or none worth comparing
/// @param distinct empty for a type that has no equality
public record ColumnSummary(
    int columnId, long nulls, long bytes, Value min, Value max, DistinctSketch distinct) {

  /// Summarizes `values`. `distinct` may be the same values with fewer repeats, to hash fewer.
  public static ColumnSummary of(
      StoredColumn column,
      FlatVector values,
      FlatVector distinct,
      ZoneMap zoneMap,
      Kernels kernels) {
    long bytes = 0;
    if (values instanceof BytesVector strings) {
      for (int row = 0; row < strings.length(); row++) {
        bytes += strings.isNull(row) ? 0 : Views.length(strings.view(row));
      }
    }
    DataType type = column.type();
    boolean ordered = type.isComparable() && !type.isNested();
    return new ColumnSummary(
        column.id(),
        zoneMap.nulls(),
        bytes,
        ordered ? zoneMap.min() : Value.NULL,
        ordered ? zoneMap.max() : Value.NULL,
        type.isComparable() ? DistinctSketch.of(distinct, kernels) : DistinctSketch.empty());
  }

  ColumnSummary merge(ColumnSummary other) {
    boolean keepMin = other.min.isNull() || (!min.isNull() && min.compareTo(other.min) <= 0);
    return new ColumnSummary(
        columnId,
        nulls + other.nulls,
        bytes + other.bytes,
        keepMin ? min : other.min,
        max.compareTo(other.max) >= 0 ? max : other.max,
        distinct.merge(other.distinct));
  }
}
