package dev.sheaf.exec.sort;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/// One term of an ORDER BY.
///
/// @param column a position among the columns of the rows to be sorted
/// @param nullsFirst where NULLs come in the output, whatever the direction
public record SortKey(int column, boolean descending, boolean nullsFirst) {
  /// Ascending with NULLs first, which is how segments are sorted.
  public static SortKey ascending(int column) {
    return new SortKey(column, false, true);
  }

  public SortKey mapColumn(IntUnaryOperator position) {
    return new SortKey(position.applyAsInt(column), descending, nullsFirst);
  }

  /// The keys' vectors, of a batch whose vectors are flat.
  static List<FlatVector> columnsOf(List<SortKey> keys, Batch rows) {
    List<FlatVector> columns = new ArrayList<>(keys.size());
    keys.forEach(key -> columns.add((FlatVector) rows.column(key.column)));
    return columns;
  }

  static List<DataType> typesOf(List<SortKey> keys, List<DataType> types) {
    return keys.stream().map(key -> types.get(key.column)).toList();
  }

  /// The same order, for rows that have the keys' columns alone.
  static List<SortKey> renumbered(List<SortKey> keys) {
    return IntStream.range(0, keys.size()).mapToObj(i -> keys.get(i).mapColumn(_ -> i)).toList();
  }

  /// The order of two rows, given a vector for each key. For searching, not for every row.
  static int compare(
      List<SortKey> keys,
      List<FlatVector> left,
      int leftRow,
      List<FlatVector> right,
      int rightRow) {
    for (int i = 0; i < keys.size(); i++) {
      int order = keys.get(i).compare(left.get(i), leftRow, right.get(i), rightRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  int compare(Value left, Value right) {
    if (left.isNull() || right.isNull()) {
      return compareNulls(left.isNull(), right.isNull());
    }
    return descending ? right.compareTo(left) : left.compareTo(right);
  }

  private int compare(FlatVector left, int leftRow, FlatVector right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return compareNulls(left.isNull(leftRow), right.isNull(rightRow));
    }
    int order = Rows.compare(left, leftRow, right, rightRow);
    return descending ? -order : order;
  }

  private int compareNulls(boolean leftIsNull, boolean rightIsNull) {
    int order = Boolean.compare(leftIsNull, rightIsNull);
    return nullsFirst ? -order : order;
  }

  /// The values that sort before `value`, and with `orTied` that value too.
  Domain before(Value value, boolean orTied) {
    if (value.isNull()) {
      return (nullsFirst ? Domain.NONE : Domain.NOT_NULL).withNull(orTied);
    }
    Range range = descending ? Range.above(value, orTied) : Range.below(value, orTied);
    return Domain.of(range).withNull(nullsFirst);
  }
}
