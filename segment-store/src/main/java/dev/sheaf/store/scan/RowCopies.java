package dev.sheaf.store.scan;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.segment.RowCopy;
import dev.sheaf.store.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Reads columns from the copy of each row that a segment keeps in one piece, which for a few wide
/// rows takes one page rather than one for each column. For one thread.
final class RowCopies {
  private final CursorOpener opener;
  private final Workspace workspace;
  private final VectorBuffer buffer;
  private final Map<Integer, List<Value>> decoded = new HashMap<>();

  RowCopies(CursorOpener opener, Workspace workspace) {
    this.opener = opener;
    this.workspace = workspace;
    this.buffer = workspace.newVectorBuffer();
  }

  /// Makes cursors for whole columns that the segment stores. Earlier ones must not be used again.
  Function<ColumnPart, ColumnCursor> of(Segment segment) {
    decoded.clear();
    ColumnCursor copies = opener.open(segment.column(HiddenColumns.ROW_COPY));
    return part -> {
      int position = segment.columnIds().indexOf(part.columnId());
      return opener.plain(
          (from, count, into) -> read(copies, position, part.type(), from, count, into),
          copies,
          part);
    };
  }

  private FlatVector read(
      ColumnCursor copies, int position, DataType type, int from, int count, VectorBuffer into) {
    if (count == 1) {
      return into.constant(row(copies, from).get(position), type.physical(), 1).value();
    }
    List<Value> values =
        IntStream.range(from, from + count).mapToObj(at -> row(copies, at).get(position)).toList();
    try (MemoryScope memory = workspace.memory().newChild()) {
      Workspace temporary = new Workspace(memory, workspace.kernels());
      return into.copy(VectorBuilder.of(type.physical(), values, temporary));
    }
  }

  private List<Value> row(ColumnCursor copies, int row) {
    return decoded.computeIfAbsent(
        row, _ -> RowCopy.unpack(copies.read(row, 1, buffer).get(0).asBytes(), buffer));
  }
}
