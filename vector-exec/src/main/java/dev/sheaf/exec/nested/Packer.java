package dev.sheaf.exec.nested;

import static com.google.common.base.Preconditions.checkState;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Puts a vector of nested values together: from the number of entries in each row, and a vector
/// for each part of the type. The result is a copy, valid until the packer starts again.
///
/// The entries of a NULL row are passed over. A struct has one in every row.
public final class Packer {
  private final NestedBuilder builder;
  private final boolean orNull;
  private final VectorBuffer own;
  private final VectorBuffer[] flattened;
  private final FlatVector[] flat;
  private VectorBuffer out;
  private int[] ones = new int[0];
  private int[] lengths = ones;
  private long[] validity = new long[0];
  private long views;
  private int rows;
  private int row;
  private int taken;

  public Packer(DataType type, Workspace workspace) {
    this(type, false, workspace);
  }

  /// @param orNull whether a map with a NULL key is NULL, instead of an error
  public Packer(DataType type, boolean orNull, Workspace workspace) {
    this.builder = new NestedBuilder(type, workspace);
    this.orNull = orNull;
    this.own = workspace.newVectorBuffer();
    this.out = own;
    this.flattened = new VectorBuffer[type.fields().size()];
    this.flat = new FlatVector[flattened.length];
    Arrays.setAll(flattened, _ -> workspace.newVectorBuffer());
  }

  /// Arrays or maps, whose entries are all in `parts`.
  public BytesVector pack(
      int[] lengths, int rows, long @Nullable [] validity, List<? extends Vector> parts) {
    start(lengths, rows, validity);
    append(parts);
    return finish();
  }

  public BytesVector packStructs(long @Nullable [] validity, List<? extends Vector> fields) {
    int count = fields.getFirst().length();
    if (ones.length < count) {
      ones = new int[count];
      Arrays.fill(ones, 1);
    }
    return pack(ones, count, validity, fields);
  }

  /// Starts a vector whose entries come in pieces.
  public void start(int[] lengths, int rows, long @Nullable [] valid) {
    start(lengths, rows, valid, own);
  }

  /// Starts such a vector in the caller's buffer, where neither `valid` nor the parts may live.
  public void start(int[] lengths, int rows, long @Nullable [] valid, VectorBuffer into) {
    this.out = into;
    this.lengths = lengths;
    this.rows = rows;
    views = out.reserve(rows, Views.BYTES);
    validity = out.validity(rows);
    Bits.fill(validity, rows, true);
    if (valid != null) {
      Bits.and(validity, valid, rows);
    }
    row = 0;
    taken = 0;
    builder.clear();
  }

  public void append(List<? extends Vector> parts) {
    Arrays.setAll(flat, i -> flattened[i].flatten(parts.get(i)));
    for (int entry = 0, count = flat[0].length(); entry < count; ) {
      closeFullRows();
      int run = Math.min(lengths[row] - taken, count - entry);
      if (Bits.get(validity, row)) {
        builder.addEntries(flat, entry, entry + run);
      }
      entry += run;
      taken += run;
    }
  }

  public BytesVector finish() {
    closeFullRows();
    checkState(row == rows, "Entries are missing");
    return new BytesVector(views, rows, Bits.count(validity, rows) == rows ? null : validity);
  }

  private void closeFullRows() {
    for (; row < rows && taken == lengths[row]; row++) {
      if (orNull && builder.hasNullKey()) {
        Bits.clear(validity, row);
        builder.clear();
      }
      builder.writeTo(views + (long) Views.BYTES * row, out.strings());
      builder.clear();
      taken = 0;
    }
  }
}
