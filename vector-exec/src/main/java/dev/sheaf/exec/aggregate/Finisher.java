package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.vector.FlatVector;

/// Works out a group's result from its rows, which a [Collector] has kept and put in order.
interface Finisher {
  /// Writes one result.
  ///
  /// @param from the first of the group's rows in `columns`; it may have none
  /// @param row where the result goes
  void finish(FlatVector[] columns, int from, int to, Results results, int row);
}
