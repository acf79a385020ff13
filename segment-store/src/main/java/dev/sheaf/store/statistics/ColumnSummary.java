package dev.sheaf.store.statistics;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.schema.StoredColumn;
import java.util.function.Supplier;

/// What has been written to a column.
///
/// @param bytes the total length of its strings
/// @param min a bound, as in a [ZoneMap]; NULL if there are no values, or none worth comparing
/// @param distinct empty for a type that has no equality
public record ColumnSummary(
    int columnId, long nulls, long bytes, Value min, Value max, DistinctSketch distinct) {

  public static ColumnSummary of(
      StoredColumn column, Vector values, Supplier<DistinctSketch> sketch, ZoneMap zoneMap) {
    DataType type = column.type();
    boolean ordered = type.isComparable() && !type.isNested();
    return new ColumnSummary(
        column.id(),
        zoneMap.nulls(),
        Rows.stringBytes(values, 0),
        ordered ? zoneMap.min() : Value.NULL,
        ordered ? zoneMap.max() : Value.NULL,
        type.isComparable() ? sketch.get() : DistinctSketch.empty());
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
