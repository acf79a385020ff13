package dev.sheaf.exec.vector;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;

/// Some of a batch's rows, in order. Filters write it as a mask; positions are listed on demand.
/// One object is reused from batch to batch.
public final class Selection {
  private static final int SPARE_POSITIONS = 16;

  private final Kernels kernels;
  private final long[] mask = new long[Bits.words(Batch.MAX_ROWS)];
  private int[] positions = new int[0];
  private int rows;
  private int count;
  private boolean listed;

  public Selection(Kernels kernels) {
    this.kernels = kernels;
  }

  /// The bits of the selected rows. After writing to it, call [#update].
  public long[] mask() {
    return mask;
  }

  /// Selects the rows, out of the first `rows`, whose bit in [#mask] is now set.
  public void update(int rows) {
    Bits.trim(mask, rows);
    this.rows = rows;
    this.count = Bits.count(mask, rows);
    this.listed = false;
  }

  public void set(long[] bits, int rows) {
    System.arraycopy(bits, 0, mask, 0, Bits.words(rows));
    update(rows);
  }

  public void selectAll(int rows) {
    Bits.fill(mask, rows, true);
    update(rows);
  }

  /// Selects those of `outer`'s rows whose rank among them is set in `inner`.
  public void setWithin(Selection outer, long[] inner) {
    Bits.expand(inner, outer.mask, outer.rows, mask);
    update(outer.rows);
  }

  /// The number of rows to select from.
  public int rows() {
    return rows;
  }

  /// The number of rows selected.
  public int count() {
    return count;
  }

  public boolean isAll() {
    return count == rows;
  }

  /// Whether so few rows are selected that it pays to compute a column for those alone.
  public boolean isSparse() {
    return count() < rows() / 8;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /// The selected rows, ascending, in the first [#count] elements.
  public int[] positions() {
    if (!listed) {
      if (positions.length < count + SPARE_POSITIONS) {
        positions = new int[Math.min(2 * count, Batch.MAX_ROWS) + SPARE_POSITIONS];
      }
      kernels.move().positions(mask, rows, positions);
      listed = true;
    }
    return positions;
  }

  /// Keeps those of the selected rows whose rank among them is set in `inner`.
  public void narrow(long[] inner, Selection scratch) {
    if (isAll()) {
      set(inner, rows);
    } else {
      scratch.setWithin(this, inner);
      set(scratch.mask, rows);
    }
  }
}
