package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;

/// Reads unflushed rows, which have no indexes.
record MemoryCursor(MemoryRows rows, int columnId, VectorBuffer scratch) implements ColumnCursor {
  @Override
  public int zoneEnd(int row) {
    return rows.rows();
  }

  @Override
  public Match testZone(int row, Domain domain) {
    return Match.MAYBE;
  }

  @Override
  public FlatVector read(int from, int count, VectorBuffer into) {
    return rows.read(columnId, from, count, into);
  }

  @Override
  public Vector read(int from, Selection selection, VectorBuffer into) {
    if (selection.isAll()) {
      return read(from, selection.rows(), into);
    }
    // Copied, because the selected strings would otherwise go on pointing into the scratch buffer.
    FlatVector selected = into.select(read(from, selection.rows(), scratch), selection);
    if (selected instanceof BytesVector strings) {
      for (int row = 0; row < strings.length(); row++) {
        Views.detach(strings.view(row), into.strings());
      }
    }
    return selected;
  }

  @Override
  public void match(int from, int count, DomainMatcher matcher, long[] mask) {
    matcher.match(read(from, count, scratch), mask);
  }

  @Override
  public void release() {}
}
