package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Bits;
import org.jspecify.annotations.Nullable;

/// A column of ARRAY, MAP or STRUCT values, taken apart: each row is a run of rows of `parts`,
/// which has a column for the elements, for the keys and the values, or for each field.
///
/// A struct has one entry. A NULL has none, except that a NULL struct may have one of NULLs. Like a
/// batch, all of this is borrowed, and none of it is to be changed.
///
/// @param dense whether the runs follow one another and cover `parts`. Otherwise they may come in
///   any order, overlap and leave gaps
/// @param parts of any number of rows
public record Entries(
    int rows, long @Nullable [] validity, int[] starts, int[] lengths, boolean dense, Batch parts) {

  public boolean isNull(int row) {
    return validity != null && !Bits.get(validity, row);
  }

  /// The entry after a row's last.
  public int end(int row) {
    return starts[row] + lengths[row];
  }

  /// The same runs, of other columns.
  public Entries withParts(Batch others) {
    return new Entries(rows, validity, starts, lengths, dense, others);
  }
}
