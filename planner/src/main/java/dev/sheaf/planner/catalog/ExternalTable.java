package dev.sheaf.planner.catalog;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Rows that live outside the catalog, such as the files that a `FILES(...)` call matched.
public interface ExternalTable {
  List<Field> fields();

  /// A few words for EXPLAIN, such as the format and the number of files.
  String description();

  /// How many rows there were when the table was found, or an estimate of that.
  long rows();

  /// Starts reading. The planner never calls this.
  ///
  /// @param columns the positions in [#fields] of the batches' columns; there may be none
  Source open(List<Integer> columns, Workspace workspace);
}
