package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.SegmentColumn;
import dev.sheaf.store.segment.Shreds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads a segment's ARRAY, MAP or STRUCT column, by putting its [Shreds] together again.
final class NestedCursor implements ColumnCursor {
  private final boolean isStruct;
  private final SegmentCursor lengths;
  private final @Nullable SegmentCursor offsets;
  private final List<ColumnCursor> fields = new ArrayList<>();
  private final Workspace workspace;
  private final Packer packer;
  private final LazyColumns pieces;
  private final VectorBuffer numbers;
  private final VectorBuffer whole;
  private final int[] counts = new int[Batch.MAX_ROWS];
  private final long[] wanted = new long[Bits.words(Batch.MAX_ROWS)];

  // The row after the last that was read, and its first entry. Reads mostly go on from there.
  private int nextRow;
  private int nextEntry;

  private NestedCursor(
      DataType type, SegmentColumn column, Scratch scratch, ReadCounts read, Workspace parent) {
    List<SegmentColumn> parts = column.parts();
    this.isStruct = type.kind() == TypeKind.STRUCT;
    this.workspace = new Workspace(parent.memory().newChild(), parent.kernels());
    this.lengths = new SegmentCursor(column, scratch, read);
    this.offsets = parts.isEmpty() ? null : new SegmentCursor(parts.getFirst(), scratch, read);
    for (int i = 1; i < parts.size(); i++) {
      fields.add(open(type.part(i - 1), parts.get(i), scratch, read, workspace));
    }
    this.packer = new Packer(type, workspace);
    this.pieces = new LazyColumns(workspace);
    this.numbers = workspace.newVectorBuffer();
    this.whole = workspace.newVectorBuffer();
  }

  /// A cursor for a column of any type.
  static ColumnCursor open(
      DataType type, SegmentColumn column, Scratch scratch, ReadCounts read, Workspace workspace) {
    return type.isNested()
        ? new NestedCursor(type, column, scratch, read, workspace)
        : new SegmentCursor(column, scratch, read);
  }

  @Override
  public int zoneEnd(int row) {
    return lengths.zoneEnd(row);
  }

  @Override
  public Match testZone(int row, Domain domain) {
    return lengths.testZone(row, domain);
  }

  @Override
  public BytesVector read(int from, int count, VectorBuffer into) {
    Bits.fill(wanted, count, true);
    return pack(from, count, into);
  }

  @Override
  public Vector read(int from, Selection selection, VectorBuffer into) {
    if (selection.isAll()) {
      return read(from, selection.rows(), into);
    }
    int[] positions = selection.positions();
    int first = selection.isEmpty() ? 0 : positions[0];
    int count = selection.isEmpty() ? 0 : positions[selection.count() - 1] + 1 - first;
    Bits.slice(selection.mask(), first, count, wanted);
    BytesVector packed = pack(from + first, count, into);
    // The strings stay in `into`, so the views close up where they are.
    long[] validity = whole.validity(selection.count());
    Bits.fill(validity, selection.count(), false);
    for (int i = 0; i < selection.count(); i++) {
      Views.copy(packed.view(positions[i] - first), packed.view(i));
      validity[i >>> 6] |= (packed.isNull(positions[i] - first) ? 0L : 1L) << i;
    }
    long[] kept = into.validity(selection.count());
    System.arraycopy(validity, 0, kept, 0, Bits.words(selection.count()));
    boolean anyNull = Bits.count(kept, selection.count()) < selection.count();
    return packed.at(packed.address(), selection.count(), anyNull ? kept : null);
  }

  @Override
  public void match(int from, int count, DomainMatcher matcher, long[] mask) {
    matcher.match(read(from, count, whole), mask);
  }

  @Override
  public void release() {
    lengths.release();
    if (offsets != null) {
      offsets.release();
    }
    fields.forEach(ColumnCursor::release);
    workspace.memory().close();
  }

  /// The rows that are not [#wanted] come out as NULL.
  private BytesVector pack(int from, int count, VectorBuffer into) {
    int entry = isStruct ? from : firstEntryOf(from);
    int end = entry + (count == 0 ? 0 : readLengths(from, count, wanted));
    packer.start(counts, count, wanted, into);
    while (entry < end) {
      int stop = Math.min(end, entry + Batch.MAX_ROWS);
      for (ColumnCursor field : fields) {
        stop = Math.min(stop, field.zoneEnd(entry));
      }
      List<Vector> piece = new ArrayList<>(fields.size());
      for (ColumnCursor field : fields) {
        piece.add(field.read(entry, stop - entry, pieces.buffer(piece.size())));
      }
      packer.append(piece);
      entry = stop;
    }
    nextRow = from + count;
    nextEntry = end;
    return packer.finish();
  }

  /// Fills [#counts], clears the NULL rows in `present`, and returns the number of entries.
  private int readLengths(int from, int count, long[] present) {
    IntegerVector stored = lengths.readIntegers(from, count, numbers);
    long[] validity = stored.validity();
    int total = 0;
    for (int row = 0; row < count; row++) {
      counts[row] = isStruct ? 1 : stored.isNull(row) ? 0 : (int) stored.getLong(row);
      total += counts[row];
    }
    if (validity != null) {
      Bits.and(present, validity, count);
    }
    return total;
  }

  private int firstEntryOf(int row) {
    if (offsets == null) {
      return 0;
    }
    int at = nextRow;
    int entry = nextEntry;
    if (row < at || row - at > Shreds.STRIDE) {
      at = row - row % Shreds.STRIDE;
      entry = (int) offsets.readIntegers(row / Shreds.STRIDE, 1, numbers).getLong(0);
    }
    while (at < row) {
      int count = Math.min(row, lengths.zoneEnd(at)) - at;
      entry += readLengths(at, count, new long[Bits.words(count)]);
      at += count;
    }
    return entry;
  }
}
