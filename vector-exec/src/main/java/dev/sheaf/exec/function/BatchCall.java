package dev.sheaf.exec.function;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.nested.Packer;
import dev.sheaf.exec.nested.Unpacker;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntriesBuffer;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.GatheredBatch;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One thread's use of a [BatchFunction] at one place in an expression: its arguments, and the
/// memory for its result.
public final class BatchCall {
  /// What only the evaluator of expressions can do.
  public interface Host {
    /// The mask of the rows whose first column equals the second, which is the call's last
    /// argument. NULL equals NULL.
    long[] equalToLast(Batch pairs);

    /// The mask of the rows whose only column is this BOOLEAN, or NULL.
    long[] equalTo(Value flag, Batch flags);

    /// The error for a row whose result does not fit its type.
    SheafException overflow(int row);
  }

  private final List<DataType> types;
  private final DataType resultType;
  private final boolean strict;
  private final Host host;
  private final Workspace workspace;
  private final Map<Class<?>, Object> states = new HashMap<>();
  private final @Nullable Unpacker[] unpackers;
  private final LazyColumns flattened;
  private final LazyColumns widened;
  private final VectorBuffer out;
  private final VectorBuffer narrowed;
  private final EntriesBuffer runs = new EntriesBuffer();
  private final GatheredBatch picked;
  private final EntryMarks marks;
  private Batch operands = Batch.of(0, List.of());
  private long[] validity = new long[0];
  private long results;

  public BatchCall(
      List<DataType> types, DataType resultType, boolean strict, Host host, Workspace workspace) {
    this.types = types;
    this.resultType = resultType;
    this.strict = strict;
    this.host = host;
    this.workspace = workspace;
    this.unpackers = new Unpacker[types.size()];
    this.flattened = new LazyColumns(workspace);
    this.widened = new LazyColumns(workspace);
    this.out = workspace.newVectorBuffer();
    this.narrowed = workspace.newVectorBuffer();
    this.picked = new GatheredBatch(workspace);
    this.marks = new EntryMarks(workspace);
  }

  void start(Batch batch) {
    operands = batch;
    validity = out.validity(rows());
    Bits.fill(validity, rows(), true);
  }

  // The arguments. In a strict function, reading one makes the result NULL where it is.

  int rows() {
    return operands.rows();
  }

  Batch operands() {
    return operands;
  }

  DataType type(int index) {
    return types.get(index);
  }

  boolean areOfType(DataType type) {
    return !types.isEmpty() && types.stream().allMatch(type::equals);
  }

  Entries entries(int index) {
    Unpacker unpacker = unpackers[index];
    if (unpacker == null) {
      unpacker = new Unpacker(types.get(index), workspace);
      unpackers[index] = unpacker;
    }
    Entries entries = unpacker.unpack(operands, index);
    require(strict ? entries.validity() : null);
    return entries;
  }

  IntegerVector integers(int index) {
    IntegerVector values = (IntegerVector) flat(operands.column(index), index);
    require(strict ? values.validity() : null);
    return values;
  }

  /// The elements of the array that is this argument.
  FlatVector elements(Entries array, int index) {
    return flat(array.parts().column(0), index);
  }

  /// Marks the entries of which a part equals the last argument.
  EntryMarks find(Entries entries, int part, Vector sought) {
    return marks.find(entries, part, sought, host::equalToLast);
  }

  /// Marks the elements that are this BOOLEAN, or NULL.
  EntryMarks find(Entries flags, Value flag) {
    return marks.find(flags, 0, null, piece -> host.equalTo(flag, piece));
  }

  /// The one object of this class that the function keeps from batch to batch.
  <T> T state(Class<T> type, Supplier<T> maker) {
    return type.cast(states.computeIfAbsent(type, _ -> maker.get()));
  }

  Workspace workspace() {
    return workspace;
  }

  // The result.

  DataType resultType() {
    return resultType;
  }

  Packer packer() {
    return state(Packer.class, () -> new Packer(resultType, Packer.Keys.TRUSTED, workspace));
  }

  /// Makes the result NULL in the rows that are not in this mask.
  void require(long @Nullable [] mask) {
    if (mask != null) {
      Bits.and(validity, mask, rows());
    }
  }

  boolean isNull(int row) {
    return !Bits.get(validity, row);
  }

  void nullIf(boolean isNull, int row) {
    validity[row >>> 6] &= ~((isNull ? 1L : 0L) << row);
  }

  SheafException overflow(int row) {
    return host.overflow(row);
  }

  /// Room for 8 bytes a row, which [#longs] or [#reals] then gives.
  long reserve() {
    results = out.reserve(rows(), Long.BYTES);
    return results;
  }

  Vector longs() {
    IntegerVector longs =
        IntegerVector.measured(results, Long.BYTES, rows(), validity(), workspace.kernels());
    return narrowed.resize(longs, IntegerVector.widthFor(longs.min(), longs.max()));
  }

  Vector reals() {
    return new RealVector(results, rows(), validity());
  }

  /// Room for the positions of so many entries, which [#pick] or [#picked] then reads.
  int[] positions(int count) {
    return picked.reserve(count);
  }

  /// One part of the entry at each row's position, or NULL where that is negative.
  Batch pick(Entries entries, int part) {
    int[] positions = picked.reserve(rows());
    for (int row = nextNull(0); row < rows(); row = nextNull(row + 1)) {
      positions[row] = -1;
    }
    return LazyBatch.columnOf(picked.gatherOrNull(entries.parts(), rows()), part);
  }

  /// Room for each row's number of entries, which must be 0 where the result is NULL.
  int[] lengths() {
    return runs.reserve(rows());
  }

  /// Room for each row's first entry, after [#lengths].
  int[] starts() {
    return runs.starts();
  }

  /// Fills [#starts] for runs that follow one another, and returns the number of entries.
  int layOut() {
    return runs.layOut();
  }

  /// Runs of `parts`, by the [#starts] and [#lengths].
  Entries runsOf(Batch parts) {
    return runs.scattered(validity(), parts);
  }

  /// Runs, by the [#lengths], that follow one another and cover `parts`.
  Entries allOf(Batch parts) {
    var _ = runs.layOut();
    return runs.dense(validity(), parts);
  }

  /// The same, of the rows of `parts` that are at the [#positions].
  Entries picked(Batch parts) {
    return runs.dense(validity(), picked.gather(parts, runs.layOut()));
  }

  /// Gives every row so many entries.
  Entries uniform(int length, Batch parts) {
    Arrays.fill(lengths(), 0, rows(), length);
    return allOf(parts);
  }

  private FlatVector flat(Vector vector, int index) {
    FlatVector flat = flattened.buffer(index).flatten(vector);
    return flat instanceof IntegerVector integers
        ? widened.buffer(index).resize(integers, Long.BYTES)
        : flat;
  }

  private int nextNull(int from) {
    return Bits.next(validity, false, from, rows());
  }

  private long @Nullable [] validity() {
    return Bits.count(validity, rows()) == rows() ? null : validity;
  }
}
