package dev.sheaf.exec.scan;

import dev.sheaf.exec.type.DataType;

/// One column of a scan's batches.
///
/// @param type the stored column's type; the two counts come out as BIGINT
public record ScanOutput(int columnId, DataType type, Role role) {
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

  public static ScanOutput values(int columnId, DataType type) {
    return new ScanOutput(columnId, type, Role.VALUES);
  }
}
