package dev.sheaf.exec.join;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The right input's rows, by column, with an index of their keys. It is built in [Phases], and
/// then read by any number of threads.
final class JoinTable {
  /// Up to this many rows, a string's code is its row, so that work on it is done once.
  private static final int LARGEST_DICTIONARY = 1 << 15;

  private final JoinSpec spec;
  private final Phases phases;
  private final Workspace workspace;
  private final int rows;
  private final FlatVector[] columns;
  private final @Nullable KeyBitmap[] bitmaps;
  private Batch output = Batch.of(0, List.of());
  private @Nullable KeyIndex index;
  private @Nullable GroupLists lists;
  private long marks;

  /// Adds the phases that build it.
  ///
  /// @param parts at least one; the table takes them over
  /// @param filters told of the keys, once those are together
  JoinTable(
      JoinSpec spec,
      List<RightRows> parts,
      KeyFilters filters,
      Phases phases,
      Workspace workspace) {
    this.spec = spec;
    this.phases = phases;
    this.workspace = workspace;
    this.rows = parts.stream().mapToInt(RightRows::rows).sum();
    this.columns = new FlatVector[spec.rightTypes().size()];
    this.bitmaps = new KeyBitmap[spec.keys().size()];
    List<RightRows> largestFirst = new ArrayList<>(parts);
    largestFirst.sort(Comparator.comparingInt(RightRows::rows).reversed());
    phases.add(columns.length, column -> columns[column] = concatenate(largestFirst, column));
    phases.add(() -> buildIndex(filters));
  }

  int rows() {
    return rows;
  }

  FlatVector column(int position) {
    return columns[position];
  }

  /// All the rows, in the encodings that are best to gather from.
  Batch output() {
    return output;
  }

  KeyIndex index() {
    return requireNonNull(index);
  }

  /// Null if each group is one row, or if no one visits its rows.
  @Nullable GroupLists lists() {
    return lists;
  }

  /// Notes that rows have matched or, in a join with no condition, whole groups. Threads may race,
  /// since they all write the same.
  void mark(int[] rowsOrGroups, int count) {
    for (int i = 0; i < count; i++) {
      long mark = marks + rowsOrGroups[i];
      if (Memory.getByte(mark) == 0) {
        Memory.putByte(mark, (byte) 1);
      }
    }
  }

  /// Writes a bit for each of some rows: whether it has matched.
  void matched(int from, int count, long[] mask) {
    boolean byGroup = !spec.hasCondition() && !index().isUnique();
    long groups = index().groupOfRow();
    Bits.fill(mask, count, false);
    for (int i = 0; i < count; i++) {
      int marked = byGroup ? Memory.getInt(groups + 4L * (from + i)) : from + i;
      mask[i >>> 6] |= (long) Memory.getByte(marks + marked) << i;
    }
  }

  private static FlatVector concatenate(List<RightRows> parts, int column) {
    VectorBuilder whole = parts.getFirst().column(column);
    parts.subList(1, parts.size()).forEach(part -> whole.takeRowsOf(part.column(column)));
    return whole.build();
  }

  private void buildIndex(KeyFilters filters) {
    FlatVector[] keys =
        spec.keys().stream().map(key -> columns[key.right()]).toArray(FlatVector[]::new);
    for (int key = 0; key < keys.length; key++) {
      boolean matchesNull = spec.keys().get(key).nullSafe() && keys[key].mayHaveNulls();
      boolean wanted = keys.length == 1 || filters.wants(key);
      if (wanted && !matchesNull && KeyBitmap.suits(keys[key], workspace.memory())) {
        Workspace owner = filters.wants(key) ? filters.workspace() : workspace;
        bitmaps[key] = new KeyBitmap((IntegerVector) keys[key], phases, owner);
      }
      filters.publish(key, keys[key], bitmaps[key], phases);
    }
    KeyBitmap dense = keys.length == 1 ? bitmaps[0] : null;
    index =
        dense == null
            ? new HashIndex(spec.keys(), keys, rows, phases, workspace)
            : new DenseIndex((IntegerVector) keys[0], dense, spec.needsRows(), phases, workspace);
    phases.add(this::complete);
  }

  private void complete() {
    if (spec.needsPairs() && !index().isUnique()) {
      lists = new GroupLists(index().groupOfRow(), rows, phases, workspace);
    }
    if (spec.tracksRight()) {
      marks = workspace.newBuffer().reserveZeroed(rows);
    }
    Supplier<IntegerVector> rowNumbers = Suppliers.memoize(this::rowNumbers);
    Vector[] encoded = new Vector[columns.length];
    for (int position = 0; position < columns.length; position++) {
      int column = position;
      encoded[column] = encode(columns[column], rowNumbers);
      if (rows > LARGEST_DICTIONARY
          && spec.outputsPairs()
          && columns[column] instanceof BytesVector strings) {
        new FewStrings(strings, workspace).addPhases(phases, codes -> encoded[column] = codes);
      }
    }
    phases.add(() -> output = Batch.of(rows, List.of(encoded)));
  }

  private Vector encode(FlatVector column, Supplier<IntegerVector> rowNumbers) {
    if (rows == 1) {
      return new ConstantVector(column, 1);
    }
    if (!(column instanceof BytesVector) || rows == 0 || rows > LARGEST_DICTIONARY) {
      return column;
    }
    IntegerVector codes = rowNumbers.get();
    return new DictionaryVector(
        new Dictionary(column.at(column.address(), rows, null), false),
        codes.at(codes.address(), rows, column.validity()));
  }

  private IntegerVector rowNumbers() {
    int width = IntegerVector.widthFor(0, rows - 1);
    long address = workspace.newBuffer().reserve((long) width * rows);
    for (int row = 0; row < rows; row++) {
      Memory.putInteger(address, width, row, row);
    }
    return new IntegerVector(address, width, rows, null, 0, rows - 1);
  }
}
