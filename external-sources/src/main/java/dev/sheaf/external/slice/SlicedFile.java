package dev.sheaf.external.slice;

import java.util.List;

/// What a file's footer says of it. Safe for many threads.
public interface SlicedFile {
  /// In the file's order.
  List<Slice> slices(List<TableColumn> columns);

  /// About how much of the heap it takes.
  long weight();
}
