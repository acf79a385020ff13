package dev.sheaf.exec.nested;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntryPieces;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Puts a vector of nested values together: from the number of entries in each row, and a vector
/// for each part of the type. The result is a copy, valid until the packer starts again.
///
/// The entries of all rows are written in one run, by loops that know nothing of rows, and the run
/// is then cut into values. The entries of a NULL row are passed over. A struct has one in every
/// row.
public final class Packer {
  /// What becomes of the keys of maps.
  public enum Keys {
    /// They are put in order, and a NULL among them is an error.
    CHECKED,
    /// The same, but a map with a NULL key is NULL.
    OR_NULL,
    /// They are in order already, as those from an [Unpacker] are.
    TRUSTED
  }

  private final Keys keys;
  private final NestedBuilder run;
  private final @Nullable MapSorter sorter;
  private final VectorBuffer own;
  private final VectorBuffer[] flattened;
  private final FlatVector[] flat;
  private final EntryPieces pieces;
  private VectorBuffer out;
  private int[] lengths = new int[0];
  private long[] validity = new long[0];

  /// The offset in the run at which each row starts, and each entry of the latest piece.
  private long[] rowStarts = new long[1];

  private long[] entryStarts = new long[1];
  private int rows;
  private int row;

  /// How many of the present row's entries came in earlier pieces.
  private int taken;

  public Packer(DataType type, Workspace workspace) {
    this(type, Keys.CHECKED, workspace);
  }

  public Packer(DataType type, Keys keys, Workspace workspace) {
    Layout layout = new Layout(type);
    boolean sorts = type.kind() == TypeKind.MAP && keys != Keys.TRUSTED;
    this.keys = keys;
    this.run = new NestedBuilder(layout, Long.MAX_VALUE, workspace);
    this.sorter = sorts ? new MapSorter(layout, workspace) : null;
    this.own = workspace.newVectorBuffer();
    this.out = own;
    this.pieces = new EntryPieces(workspace);
    this.flattened = new VectorBuffer[type.fields().size()];
    this.flat = new FlatVector[flattened.length];
    Arrays.setAll(flattened, _ -> workspace.newVectorBuffer());
  }

  public BytesVector pack(Entries entries) {
    return pack(entries, own);
  }

  /// A batch of one column, which is packed if it is asked for as a vector.
  public Batch lazily(Entries entries) {
    Supplier<Vector> packed = Suppliers.memoize(() -> pack(entries));
    return new LazyBatch(entries.rows(), 1, _ -> packed.get(), _ -> entries);
  }

  /// Packs into the caller's buffer, where the vector stays when the packer starts again.
  public BytesVector pack(Entries entries, VectorBuffer into) {
    start(entries.lengths(), entries.rows(), entries.validity(), into);
    for (pieces.start(entries); pieces.next(); ) {
      append(IntStream.range(0, flat.length).mapToObj(pieces.of(entries, 0)::column).toList());
    }
    return finish();
  }

  /// Starts a vector whose entries come in pieces.
  public void start(int[] lengths, int rows, long @Nullable [] valid) {
    start(lengths, rows, valid, own);
  }

  private void start(int[] lengths, int rows, long @Nullable [] valid, VectorBuffer into) {
    this.out = into;
    this.lengths = lengths;
    this.rows = rows;
    validity = out.validity(rows);
    if (valid == null) {
      Bits.fill(validity, rows, true);
    } else {
      System.arraycopy(valid, 0, validity, 0, Bits.words(rows));
    }
    rowStarts = rowStarts.length > rows ? rowStarts : new long[rows + 1];
    row = 0;
    taken = 0;
    run.clear();
  }

  public void append(List<? extends Vector> parts) {
    for (int from = 0, total = parts.getFirst().length(); from < total; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, total - from);
      for (int i = 0; i < flat.length; i++) {
        flat[i] = flattened[i].flatten(parts.get(i).slice(from, count));
      }
      entryStarts = entryStarts.length > count ? entryStarts : new long[count + 1];
      run.addEntries(flat, entryStarts);
      cut(count);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Only its own buffer may go on pointing into the run.
  public BytesVector finish() {
    entryStarts[0] = run.size();
    cut(0);
    checkState(row == rows, "Entries are missing");
    long views = out.reserve(rows, Views.BYTES);
    long base = run.address();
    if (out != own) {
      base = out.strings().allocate(run.size());
      Memory.copy(run.address(), base, run.size());
    }
    for (int i = 0; i < rows; i++) {
      long start = base + rowStarts[i];
      int length = Bits.get(validity, i) ? checked(rowStarts[i + 1] - rowStarts[i]) : 0;
      if (sorter != null && keys == Keys.OR_NULL && sorter.hasNullKey(start, length)) {
        Bits.clear(validity, i);
        length = 0;
      }
      Views.write(
          views + (long) Views.BYTES * i,
          start,
          sorter == null ? length : sorter.sort(start, length));
    }
    return new BytesVector(views, rows, Bits.count(validity, rows) == rows ? null : validity);
  }

  /// Notes the ends of the rows that a piece of so many entries completes.
  private void cut(int count) {
    long entry = -taken;
    for (; row < rows && entry + lengths[row] <= count; row++) {
      entry += lengths[row];
      rowStarts[row + 1] = entryStarts[(int) entry];
    }
    taken = (int) (count - entry);
    checked(run.size() - rowStarts[row]);
  }

  private static int checked(long bytes) {
    if (bytes > NestedBuilder.MAX_BYTES) {
      throw NestedBuilder.tooLarge();
    }
    return (int) bytes;
  }
}
