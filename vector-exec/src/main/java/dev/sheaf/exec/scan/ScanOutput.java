package dev.sheaf.exec.scan;

import dev.sheaf.exec.type.DataType;
import java.util.List;

/// One column of a scan's batches.
///
/// @param type that of `part`; the two counts come out as BIGINT
public record ScanOutput(ColumnPart part, DataType type, Role role) {
  public static final ScanOutput ROW_COUNT = new ScanOutput(-1, DataType.BIGINT, Role.ROW_COUNT);

  /// A scan that is asked for no [#VALUES] returns partial aggregates, which lets it answer from
  /// its statistics. The caller takes their minimum, maximum or sum.
  public enum Role {
    VALUES,
    MINIMUM,
    MAXIMUM,
    /// The number of values that are not NULL.
    VALUE_COUNT,
    ROW_COUNT
  }

  /// Of a whole column.
  public ScanOutput(int columnId, DataType type, Role role) {
    this(new ColumnPart(columnId, type, List.of()), type, role);
  }

  public int columnId() {
    return part.columnId();
  }

  public static ScanOutput values(int columnId, DataType type) {
    return new ScanOutput(columnId, type, Role.VALUES);
  }
}
