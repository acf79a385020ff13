package dev.sheaf.planner.routing;

import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Partitions.Span;
import java.util.Arrays;
import java.util.List;

/// Finds the partitions of a batch's rows, as positions in [Partitions#list], without boxing them.
final class PartitionFinder {
  static final int NOT_FOUND = -1;

  private final Partitions partitions;
  private final List<Span> spans;

  /// For a key of one integer, each span's first and last value. Empty for any other key.
  private final long[] firsts;

  private final long[] lasts;
  private final int[] positions;
  private final int positionOfNull;

  PartitionFinder(Partitions partitions, boolean keyIsOneLong) {
    this.partitions = partitions;
    this.spans = partitions.spans();
    List<Span> ofValues =
        keyIsOneLong ? spans.stream().filter(PartitionFinder::holdsValues).toList() : List.of();
    this.firsts = ofValues.stream().mapToLong(PartitionFinder::first).toArray();
    this.lasts = ofValues.stream().mapToLong(PartitionFinder::last).toArray();
    this.positions = ofValues.stream().mapToInt(Span::position).toArray();
    this.positionOfNull = keyIsOneLong ? find(List.of(Value.NULL)) : NOT_FOUND;
  }

  Partitions partitions() {
    return partitions;
  }

  /// The partition that holds every row, if the column's bounds prove that one does.
  int findAll(IntegerVector column) {
    int span = spanOf(column.min());
    return !column.mayHaveNulls() && span != NOT_FOUND && column.max() <= lasts[span]
        ? positions[span]
        : NOT_FOUND;
  }

  /// Rows tend to arrive in order, so the last row's span is tried first.
  void findEach(IntegerVector column, int[] into) {
    long first = 0;
    long length = 0;
    int position = NOT_FOUND;
    for (int row = 0; row < column.length(); row++) {
      long value = column.getLong(row);
      // One comparison, since two would each be a coin toss for rows in no order.
      if (row == 0 || Long.compareUnsigned(value - first, length) > 0) {
        int span = spanOf(value);
        first = span == NOT_FOUND ? value : firsts[span];
        length = span == NOT_FOUND ? 0 : lasts[span] - first;
        position = span == NOT_FOUND ? NOT_FOUND : positions[span];
      }
      into[row] = column.isNull(row) ? positionOfNull : position;
    }
  }

  /// Looks each distinct key up once. Its later rows find its first through a table of hashes.
  void findEach(List<FlatVector> columns, long[] hashes, int rows, int[] into) {
    FlatVector[] key = columns.toArray(FlatVector[]::new);
    int mask = 4 * Integer.highestOneBit(rows) - 1;
    int[] firstRows = new int[mask + 1];
    Arrays.fill(firstRows, NOT_FOUND);
    for (int row = 0; row < rows; row++) {
      int slot = (int) hashes[row] & mask;
      while (firstRows[slot] != NOT_FOUND && !sameKey(key, firstRows[slot], row)) {
        slot = (slot + 1) & mask;
      }
      if (firstRows[slot] == NOT_FOUND) {
        firstRows[slot] = row;
        into[row] = find(keyOf(columns, row));
      } else {
        into[row] = into[firstRows[slot]];
      }
    }
  }

  static List<Value> keyOf(List<FlatVector> columns, int row) {
    return columns.stream().map(column -> column.get(row)).toList();
  }

  private int find(List<Value> key) {
    return partitions.find(key).map(Span::position).orElse(NOT_FOUND);
  }

  private static boolean sameKey(FlatVector[] key, int left, int right) {
    for (FlatVector column : key) {
      boolean isNull = column.isNull(left);
      if (isNull != column.isNull(right)
          || (!isNull && Rows.compare(column, left, column, right) != 0)) {
        return false;
      }
    }
    return true;
  }

  private int spanOf(long value) {
    int span = 0;
    for (int length = firsts.length; length > 1; length -= length >>> 1) {
      int middle = span + (length >>> 1);
      span = firsts[middle] <= value ? middle : span;
    }
    return firsts.length > 0 && firsts[span] <= value && value <= lasts[span] ? span : NOT_FOUND;
  }

  private static boolean holdsValues(Span span) {
    return !span.endsBefore(List.of(Value.of(Long.MIN_VALUE)));
  }

  private static long first(Span span) {
    return span.lower().isEmpty() ? Long.MIN_VALUE : span.lower().getFirst().asLong();
  }

  private static long last(Span span) {
    return span.upper().isEmpty()
        ? Long.MAX_VALUE
        : span.upper().getFirst().asLong() - (span.isPoint() ? 0 : 1);
  }
}
