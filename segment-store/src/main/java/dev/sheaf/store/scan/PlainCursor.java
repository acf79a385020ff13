package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.segment.Shreds;
import org.jspecify.annotations.Nullable;

/// Reads values that have no pages and no indexes: unflushed ones, or ones that are worked out.
///
/// @param source the cursor that `values` reads, if it reads one
record PlainCursor(
    Values values,
    @Nullable ColumnCursor source,
    ColumnPart part,
    VectorBuffer scratch,
    Workspace workspace)
    implements ColumnCursor {
  /// A whole column.
  interface Values {
    FlatVector read(int from, int count, VectorBuffer into);
  }

  @Override
  public int zoneEnd(int row) {
    return source == null ? Integer.MAX_VALUE : source.zoneEnd(row);
  }

  @Override
  public Match testZone(int row, Domain domain) {
    return Match.MAYBE;
  }

  @Override
  public FlatVector read(int from, int count, VectorBuffer into) {
    if (part.path().isEmpty()) {
      return values.read(from, count, into);
    }
    try (MemoryScope memory = workspace.memory().newChild()) {
      Workspace temporary = new Workspace(memory, workspace.kernels());
      FlatVector inner = values.read(from, count, temporary.newVectorBuffer());
      DataType type = part.type();
      for (int step : part.path()) {
        if (step == ColumnPart.LENGTH) {
          return into.copy(Shreds.lengthsOf(type, inner, temporary));
        }
        inner = (FlatVector) new Unpacker(type, temporary).unpack(inner).parts().column(step);
        type = type.part(step);
      }
      return into.copy(inner);
    }
  }

  @Override
  public Vector read(int from, Selection selection, VectorBuffer into) {
    if (selection.isAll()) {
      return read(from, selection.rows(), into);
    }
    if (selection.count() == 1) {
      return read(from + selection.positions()[0], 1, into);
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
  public void release() {
    if (source != null) {
      source.release();
    }
  }
}
