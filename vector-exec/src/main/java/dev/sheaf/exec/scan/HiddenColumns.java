package dev.sheaf.exec.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.List;

/// The ids of the columns that no table declares.
public final class HiddenColumns {
  /// Those from here on are worked out from the others.
  public static final int FIRST = 1 << 30;

  /// A BIGINT that names a row within one statement. It is not stored.
  public static final int ROW_ID = Integer.MAX_VALUE;

  /// In a table with unique keys, whether the row stands for the deletion of its key.
  public static final int TOMBSTONE = FIRST - 1;

  public static final ColumnFilter NO_TOMBSTONES =
      new ColumnFilter(TOMBSTONE, DataType.BOOLEAN, Domain.ofValues(List.of(Value.of(false))));

  /// All of a row's values in one string of bytes.
  public static final int ROW_COPY = Integer.MAX_VALUE - 1;

  /// For each entry of a key index, its row in the segment.
  public static final int KEY_ROW = Integer.MAX_VALUE - 2;

  private HiddenColumns() {}

  /// The copy of a column that a key index has, in the order of the key.
  public static int inKeyOrder(int columnId) {
    return FIRST + (columnId == TOMBSTONE ? FIRST / 2 : columnId);
  }
}
