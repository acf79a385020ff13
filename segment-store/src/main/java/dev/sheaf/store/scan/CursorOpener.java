package dev.sheaf.store.scan;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.scan.ColumnOrigin;
import dev.sheaf.exec.scan.ColumnPart;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.buffer.BufferedRows;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Opens any column of any part for one thread, whether the part stores it or not.
final class CursorOpener {
  private final TabletSchema schema;
  private final Workspace workspace;
  private final ReadCounts counts;
  private final Scratch scratch;
  private final VectorBuffer plainScratch;
  private final Map<List<Integer>, VectorBuffer> sourceBuffers = new HashMap<>();
  private final Map<List<Integer>, Evaluator> conversions = new HashMap<>();

  CursorOpener(TabletSchema schema, Workspace workspace, ReadCounts counts) {
    this.schema = schema;
    this.workspace = workspace;
    this.counts = counts;
    this.scratch = new Scratch(workspace);
    this.plainScratch = workspace.newVectorBuffer();
  }

  /// @param segment the open segment of a stored part
  ColumnCursor open(PartRange range, @Nullable Segment segment, ColumnPart part) {
    if (part.columnId() == HiddenColumns.ROW_ID) {
      return plain((from, count, into) -> rowIds(range.number(), from, count, into), null, part);
    }
    return open(range.part(), segment, part, () -> schema.column(part.columnId()).origin());
  }

  SegmentCursor open(SegmentColumn column) {
    return new SegmentCursor(column, scratch, counts);
  }

  ColumnCursor plain(PlainCursor.Values values, @Nullable ColumnCursor source, ColumnPart part) {
    return new PlainCursor(values, source, part, plainScratch, workspace);
  }

  private ColumnCursor open(
      Part rows, @Nullable Segment segment, ColumnPart part, Supplier<ColumnOrigin> origin) {
    int id = part.columnId();
    if (segment != null && segment.has(id)) {
      return stored(segment.column(id), part);
    }
    if (rows instanceof Part.Buffered(BufferedRows buffer, _) && buffer.has(id)) {
      return plain((from, count, into) -> buffer.read(id, from, count, into), null, part);
    }
    // Each part of a column has its own, since all may be in use at once.
    List<Integer> key = Stream.concat(Stream.of(id), part.path().stream()).toList();
    VectorBuffer own = sourceBuffers.computeIfAbsent(key, _ -> workspace.newVectorBuffer());
    return switch (origin.get()) {
      case ColumnOrigin.Filled(Value value) ->
          plain(
              (_, count, into) -> into.flatten(own.constant(value, part.type().physical(), count)),
              null,
              part);
      case ColumnOrigin.Converted(int earlierId, DataType type, ColumnOrigin before) -> {
        ColumnCursor earlier =
            open(rows, segment, new ColumnPart(earlierId, type, List.of()), () -> before);
        Evaluator cast = conversions.computeIfAbsent(key, _ -> cast(type, part.type()));
        yield plain(
            (from, count, into) ->
                into.copy(
                    cast.evaluate(Batch.of(count, List.of(earlier.read(from, count, own))))
                        .column(0)),
            earlier,
            part);
      }
    };
  }

  private Evaluator cast(DataType from, DataType to) {
    Expression cast = Expressions.cast(new Expression.Column(0, from), to);
    return new Evaluator(List.of(cast), StatementTime.NONE, workspace);
  }

  private ColumnCursor stored(SegmentColumn whole, ColumnPart part) {
    SegmentColumn column = whole;
    DataType type = part.type();
    for (int step : part.path()) {
      if (step == ColumnPart.LENGTH) {
        return open(column);
      }
      column = column.parts().get(1 + step);
      type = type.part(step);
    }
    return NestedCursor.open(type, column, scratch, counts, workspace);
  }

  private static FlatVector rowIds(int number, int from, int count, VectorBuffer into) {
    long address = into.reserve(count, Long.BYTES);
    long first = PartRange.rowId(number, from);
    for (int row = 0; row < count; row++) {
      Memory.putLong(address + (long) Long.BYTES * row, first + row);
    }
    return new IntegerVector(address, Long.BYTES, count, null, first, first + count - 1);
  }
}
