package dev.sheaf.exec.eval;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Presents integers that span few values, such as some decades' dates, as codes into a dictionary
/// of that span, so that a costly function of them is computed once for each value.
final class RangeDictionary {
  private static final int FEWEST_ROWS_PER_VALUE = 4;

  /// The dictionary of dates has whole blocks, so that it lasts from batch to batch.
  private static final int DAYS_PER_BLOCK = 512;

  private static final int MOST_DAYS = 1 << 16;

  private final boolean ofDates;
  private final Kernels kernels;
  private final Buffer entries;
  private final Buffer codes;
  private @Nullable Dictionary dictionary;
  private Interval span = new Interval(0, -1);

  /// @param ofDates only of those may many values be tried that no row has: any other number might
  ///   be the length of a string
  RangeDictionary(boolean ofDates, Workspace workspace) {
    this.ofDates = ofDates;
    this.kernels = workspace.kernels();
    this.entries = workspace.newBuffer();
    this.codes = workspace.newBuffer();
  }

  /// The same values, encoded if their span is small enough.
  Vector encode(IntegerVector values) {
    int rows = values.length();
    if (dictionary == null || values.min() < span.min() || values.max() > span.max()) {
      long distance = values.max() - values.min();
      if (Long.compareUnsigned(distance, rows / FEWEST_ROWS_PER_VALUE) < 0) {
        span = Interval.of(values);
      } else if (ofDates
          && rows >= DAYS_PER_BLOCK
          && distance < MOST_DAYS
          && isInCalendar(blocksOf(values))) {
        span = blocksOf(values);
      } else {
        return values;
      }
      dictionary = listSpan();
    }
    Interval bounds = new Interval(values.min() - span.min(), values.max() - span.min());
    long address = codes.reserve((long) rows * bounds.width());
    kernels
        .move()
        .convert(values.address(), values.width(), rows, -span.min(), address, bounds.width());
    return new DictionaryVector(dictionary, bounds.vectorAt(address, rows, values.validity()));
  }

  private static Interval blocksOf(IntegerVector days) {
    return new Interval(days.min() & -DAYS_PER_BLOCK, days.max() | (DAYS_PER_BLOCK - 1));
  }

  private static boolean isInCalendar(Interval days) {
    return days.min() >= Dates.FIRST_DAY && days.max() <= Dates.LAST_DAY;
  }

  private Dictionary listSpan() {
    int size = (int) (span.max() - span.min()) + 1;
    long address = entries.reserve((long) size * span.width());
    for (int code = 0; code < size; code++) {
      Memory.putInteger(address, span.width(), code, span.min() + code);
    }
    return new Dictionary(span.vectorAt(address, size, null), true);
  }
}
