package dev.sheaf.store.scan;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.encoding.Scratch;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.SegmentColumn;
import dev.sheaf.store.segment.Shreds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads a segment's ARRAY, MAP or STRUCT column from its [Shreds]: as they are, or put together.
final class NestedCursor implements ColumnCursor {
  private final DataType type;
  private final boolean isStruct;
  private final SegmentCursor lengths;
  private final @Nullable SegmentCursor offsets;
  private final List<ColumnCursor> fields = new ArrayList<>();
  private final Workspace workspace;
  private final Packer packer;
  private final VectorBuffer numbers;
  private final VectorBuffer whole;
  private final Window shown;
  private final Window toPack;

  // The row after the last that was read, and its first entry. Reads mostly go on from there.
  private int nextRow;
  private int nextEntry;

  private NestedCursor(
      DataType type, SegmentColumn column, Scratch scratch, ReadCounts read, Workspace parent) {
    List<SegmentColumn> parts = column.parts();
    this.type = type;
    this.isStruct = type.kind() == TypeKind.STRUCT;
    this.workspace = new Workspace(parent.memory().newChild(), parent.kernels());
    this.lengths = new SegmentCursor(column, scratch, read);
    this.offsets = parts.isEmpty() ? null : new SegmentCursor(parts.getFirst(), scratch, read);
    for (int i = 1; i < parts.size(); i++) {
      fields.add(open(type.part(i - 1), parts.get(i), scratch, read, workspace));
    }
    this.packer = new Packer(type, Packer.Keys.TRUSTED, workspace);
    this.numbers = workspace.newVectorBuffer();
    this.whole = workspace.newVectorBuffer();
    this.shown = new Window();
    this.toPack = new Window();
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

  /// The selected rows, which are valid until the next call.
  Entries entries(int from, Selection selection) {
    return shown.read(from, selection);
  }

  @Override
  public BytesVector read(int from, int count, VectorBuffer into) {
    return packer.pack(toPack.read(from, count), into);
  }

  @Override
  public Vector read(int from, Selection selection, VectorBuffer into) {
    return packer.pack(toPack.read(from, selection), into);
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

  private int firstEntryOf(int row) {
    if (isStruct) {
      return row;
    }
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
      IntegerVector stored = lengths.readIntegers(at, count, numbers);
      for (int i = 0; i < count; i++) {
        entry += lengthAt(stored, i);
      }
      at += count;
    }
    return entry;
  }

  private int lengthAt(IntegerVector stored, int row) {
    return isStruct ? 1 : stored.isNull(row) ? 0 : (int) stored.getLong(row);
  }

  /// Some rows, in memory of their own. A part is read when it is asked for.
  private final class Window {
    private final EntriesBuffer runs = new EntriesBuffer();
    private final EntriesBuffer selected = new EntriesBuffer();
    private final Stretch ownLengths = new Stretch(lengths, PhysicalType.INTEGER, workspace);
    private final LazyColumns parts = new LazyColumns(workspace);
    private final @Nullable Stretch[] stretches = new Stretch[type.fields().size()];
    private final @Nullable Window[] inner = new Window[stretches.length];
    private final @Nullable Entries[] innerEntries = new Entries[stretches.length];
    private int[] positions = new int[0];
    private int firstEntry;
    private int total;

    /// Reads no more than the rows from the first selected to the last.
    Entries read(int from, Selection selection) {
      if (selection.isAll() || selection.isEmpty()) {
        return read(from, selection.count());
      }
      int count = selection.count();
      int[] chosen = selection.positions();
      positions = positions.length < count ? new int[count] : positions;
      for (int i = 0; i < count; i++) {
        positions[i] = chosen[i] - chosen[0];
      }
      return selected.gather(read(from + chosen[0], positions[count - 1] + 1), positions, count);
    }

    Entries read(int from, int count) {
      firstEntry = count == 0 ? 0 : firstEntryOf(from);
      IntegerVector stored =
          (IntegerVector) parts.buffer(stretches.length).flatten(ownLengths.read(from, count));
      int[] counts = runs.reserve(count);
      for (int row = 0; row < count; row++) {
        counts[row] = lengthAt(stored, row);
      }
      total = runs.layOut();
      if (count > 0) {
        nextRow = from + count;
        nextEntry = firstEntry + total;
      }
      parts.reset(stretches.length);
      Arrays.fill(innerEntries, null);
      return runs.dense(
          stored.validity(),
          new LazyBatch(total, stretches.length, i -> parts.get(i, this::part), this::nestedPart));
    }

    private Vector part(int index, VectorBuffer into) {
      PhysicalType physical = type.part(index).physical();
      if (total == 0) {
        return into.constant(Value.NULL, physical, 0);
      }
      Stretch stretch = stretches[index];
      if (stretch == null) {
        stretch = new Stretch(fields.get(index), physical, workspace);
        stretches[index] = stretch;
      }
      return stretch.read(firstEntry, total);
    }

    private @Nullable Entries nestedPart(int index) {
      if (total > 0
          && innerEntries[index] == null
          && fields.get(index) instanceof NestedCursor field) {
        Window window = inner[index];
        inner[index] = window = window == null ? field.new Window() : window;
        innerEntries[index] = window.read(firstEntry, total);
      }
      return innerEntries[index];
    }
  }
}
