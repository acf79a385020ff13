package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Rows of another batch by their positions, which may come in any order and repeat. A column is
/// moved only when it is asked for. One object is reused from batch to batch.
public final class GatheredBatch implements Batch {
  /// The heap is a quarter of the budget, so a long array on it counts four times.
  private static final long BYTES_PER_POSITION = 4L * Integer.BYTES;

  private final MemoryScope memory;
  private final LazyColumns columns;
  private final Map<Integer, EntriesBuffer> runs = new HashMap<>();
  private Batch input = Batch.of(0, List.of());
  private int[] positions = new int[0];
  private int[] selected = new int[0];
  private long[] present = new long[0];
  private boolean anyAbsent;
  private int rows;

  public GatheredBatch(Workspace workspace) {
    this.memory = workspace.memory();
    this.columns = new LazyColumns(workspace);
  }

  /// The position, or else one that [#gatherOrNull] reads as a row of NULLs.
  public static int absentUnless(boolean exists, int position) {
    return position | (exists ? 0 : -1);
  }

  /// Room for the caller to write positions in.
  public int[] reserve(int count) {
    if (positions.length < count) {
      int size = count <= MAX_ROWS ? count : count + count / 8;
      memory.reserve(BYTES_PER_POSITION * (pastBatch(size) - pastBatch(positions.length)));
      positions = new int[size];
    }
    return positions;
  }

  /// The rows of `input` at `count` of the positions in `order`, starting with the one at `from`.
  public Batch gather(Batch input, int[] order, int from, int count) {
    System.arraycopy(order, from, reserve(count), 0, count);
    return gather(input, count);
  }

  /// The rows of `input` at the positions that were written to [#reserve].
  public Batch gather(Batch input, int count) {
    this.input = input;
    this.rows = count;
    this.anyAbsent = false;
    columns.reset(input.columnCount());
    return this;
  }

  /// The same, where a negative position gives a row of NULLs.
  public Batch gatherOrNull(Batch input, int count) {
    present = present.length < Bits.words(count) ? new long[Bits.words(count)] : present;
    for (int start = 0; start < count; start += Long.SIZE) {
      long word = 0;
      for (int row = start, end = Math.min(count, start + Long.SIZE); row < end; row++) {
        word |= (long) (~positions[row] >>> 31) << row;
        positions[row] &= ~positions[row] >> 31;
      }
      present[start >>> 6] = word;
    }
    var _ = gather(input, count);
    anyAbsent = Bits.count(present, count) < count;
    return this;
  }

  public void release() {
    for (int i = 0; i < input.columnCount(); i++) {
      columns.buffer(i).release();
    }
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columnCount() {
    return input.columnCount();
  }

  @Override
  public Vector column(int index) {
    return columns.get(index, this::produce);
  }

  @Override
  public Vector column(int index, Selection selection, VectorBuffer into) {
    if (anyAbsent || columns.get(index) != null) {
      return into.select(column(index), selection);
    }
    if (selected.length < selection.count()) {
      selected = new int[positions.length];
    }
    int[] chosen = selection.positions();
    for (int i = 0; i < selection.count(); i++) {
      selected[i] = positions[chosen[i]];
    }
    return into.gather(input.column(index), selected, selection.count());
  }

  @Override
  public @Nullable Entries entries(int index) {
    Entries source = input.rows() == 0 ? null : input.entries(index);
    if (source == null) {
      return null;
    }
    EntriesBuffer into = runs.computeIfAbsent(index, _ -> new EntriesBuffer());
    return anyAbsent
        ? into.gather(source, positions, rows, present)
        : into.gather(source, positions, rows);
  }

  private Vector produce(int index, VectorBuffer into) {
    Vector source = input.column(index);
    if (!anyAbsent) {
      return into.gather(source, positions, rows);
    }
    if (input.rows() == 0) {
      return into.constant(Value.NULL, physicalType(source), rows);
    }
    return switch (into.gather(source, positions, rows)) {
      case DictionaryVector(Dictionary dictionary, IntegerVector codes) ->
          new DictionaryVector(dictionary, (IntegerVector) withAbsent(codes, into));
      case Vector other -> withAbsent(into.flatten(other), into);
    };
  }

  /// The validity of `values`, if it has any, is that of `owner`.
  private FlatVector withAbsent(FlatVector values, VectorBuffer owner) {
    long[] validity = owner.validity(rows);
    if (!values.mayHaveNulls()) {
      Bits.fill(validity, rows, true);
    }
    Bits.and(validity, present, rows);
    return values.at(values.address(), rows, validity);
  }

  private static PhysicalType physicalType(Vector vector) {
    return switch (vector) {
      case ConstantVector constant -> physicalType(constant.value());
      case DictionaryVector coded -> physicalType(coded.dictionary().entries());
      case IntegerVector _, WideVector _ -> PhysicalType.INTEGER;
      case RealVector _ -> PhysicalType.REAL;
      case BytesVector _ -> PhysicalType.BYTES;
    };
  }

  private static int pastBatch(int size) {
    return Math.max(0, size - MAX_ROWS);
  }
}
