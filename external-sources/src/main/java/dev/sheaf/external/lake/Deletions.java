package dev.sheaf.external.lake;

import dev.sheaf.exec.type.Value;
import dev.sheaf.external.slice.TableColumn;
import java.util.List;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/// The rows of a file that are no longer its table's.
///
/// @param positions counted from 0
public record Deletions(RoaringBitmap positions, List<Keys> keys) {
  public static final Deletions NONE = new Deletions(new RoaringBitmap(), List.of());

  /// Deletes each row that has one of these values in these columns, where NULL equals NULL.
  public record Keys(List<TableColumn> columns, Set<List<Value>> values) {}

  public boolean isEmpty() {
    return positions.isEmpty() && keys.isEmpty();
  }
}
