package dev.sheaf.exec.vector;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reusable memory for one [Entries]. Each method that returns them overwrites the last.
public final class EntriesBuffer {
  private static final int MAX_ENTRIES = 1 << 30;

  private int[] starts = new int[1];
  private int[] lengths = new int[0];
  private long[] validity = new long[0];
  private int rows;

  /// Starts on so many rows, and returns the room for their lengths.
  public int[] reserve(int count) {
    if (lengths.length < count) {
      starts = new int[count + 1];
      lengths = new int[count];
      validity = new long[Bits.words(count)];
    }
    rows = count;
    return lengths;
  }

  public int[] starts() {
    return starts;
  }

  /// Puts the runs one after another, and returns the number of entries.
  public int layOut() {
    return layOut(lengths, rows, starts);
  }

  /// After [#layOut].
  public Entries dense(long @Nullable [] valid, Batch parts) {
    return new Entries(rows, valid, starts, lengths, true, parts);
  }

  /// After the [#starts] have been written too.
  public Entries scattered(long @Nullable [] valid, Batch parts) {
    return new Entries(rows, valid, starts, lengths, false, parts);
  }

  /// Rows that each have the next `length` rows of `parts`.
  public Entries uniform(int count, int length, long @Nullable [] valid, Batch parts) {
    Arrays.fill(reserve(count), 0, count, length);
    var _ = layOut();
    return dense(valid, parts);
  }

  /// The rows at these positions, which share their entries with the source.
  public Entries gather(Entries source, int[] positions, int count) {
    var _ = reserve(count);
    for (int row = 0; row < count; row++) {
      starts[row] = source.starts()[positions[row]];
      lengths[row] = source.lengths()[positions[row]];
    }
    long[] valid = source.validity();
    if (valid != null) {
      Bits.gather(valid, positions, count, validity);
    }
    return scattered(valid == null ? null : validity, source.parts());
  }

  /// The same, with NULL in the rows that are not `present`.
  Entries gather(Entries source, int[] positions, int count, long[] present) {
    if (gather(source, positions, count).validity() == null) {
      Bits.fill(validity, count, true);
    }
    Bits.and(validity, present, count);
    for (int row = 0; row < count; row++) {
      lengths[row] &= (int) -((present[row >>> 6] >>> row) & 1);
    }
    return scattered(validity, source.parts());
  }

  public Entries select(Entries source, Selection selection) {
    return selection.isAll() ? source : gather(source, selection.positions(), selection.count());
  }

  /// Writes where each run starts, and then where the last ends, which it also returns.
  public static int layOut(int[] lengths, int rows, int[] starts) {
    long total = 0;
    for (int row = 0; row < rows; row++) {
      starts[row] = (int) total;
      total += lengths[row];
    }
    starts[rows] = checked(total);
    return starts[rows];
  }

  public static int checked(long entries) {
    if (entries > MAX_ENTRIES) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The nested values of one batch of rows may have at most %d entries"
              .formatted(MAX_ENTRIES));
    }
    return (int) entries;
  }
}
