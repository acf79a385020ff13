package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;

/// Reads one column of a morsel for one thread. A read never crosses a [#zoneEnd].
sealed interface ColumnCursor permits SegmentCursor, NestedCursor, PlainCursor {
  /// The row after the last one that can be read together with `row`.
  int zoneEnd(int row);

  /// What is known, without reading, of the rows that are read together with `row`.
  Match testZone(int row, Domain domain);

  Vector read(int from, int count, VectorBuffer into);

  Vector read(int from, Selection selection, VectorBuffer into);

  void match(int from, int count, DomainMatcher matcher, long[] mask);

  /// Ends the life of every vector that was read.
  void release();
}
