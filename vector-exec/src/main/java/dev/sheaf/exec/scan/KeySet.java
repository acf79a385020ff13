package dev.sheaf.exec.scan;

import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;

/// The keys of a join's table, or a few more: never fewer. Any number of threads may test it.
public interface KeySet {
  /// For one thread.
  Matcher newMatcher(Workspace workspace);

  interface Matcher {
    /// Writes a bit for each row, of which there are at most [Batch#MAX_ROWS].
    void match(Vector keys, long[] mask);
  }
}
