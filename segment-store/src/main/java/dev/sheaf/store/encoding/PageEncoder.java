package dev.sheaf.store.encoding;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.WideVector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Output;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Cuts one column into pages, and encodes each in the way that suits its values.
public final class PageEncoder {
  private static final int TARGET_BYTES = 64 << 10;
  private static final int SAMPLE_ROWS = 2048;

  private final FlatVector column;
  private final boolean codes;
  private final int maxRows;
  private final IntegerEncoder integers;
  private final @Nullable StringEncoder strings;
  private final long[] longs;

  /// @param codes whether the column holds codes into a dictionary
  public PageEncoder(
      FlatVector column, boolean codes, int maxRows, Set<Encoding> allowed, Workspace workspace) {
    this.column = column;
    this.codes = codes;
    this.maxRows = maxRows;
    this.integers = new IntegerEncoder(allowed, workspace);
    this.strings =
        column instanceof BytesVector text ? new StringEncoder(text, integers, workspace) : null;
    this.longs = new long[strings == null ? Math.min(maxRows, column.length()) : 0];
  }

  /// What a row of fixed width costs, by a sample of the rows from `from` on.
  public double sampleBitsPerRow(int from) {
    FlatVector sample = column.slice(from, Math.min(SAMPLE_ROWS, Math.min(maxRows, left(from))));
    return 8.0 * (double) plan(sample).bytes() / sample.length();
  }

  /// Writes the page that starts at row `from`, and returns how many rows it took.
  public int encode(int from, Output out) {
    int most = Math.min(maxRows, left(from));
    int rows =
        strings == null ? fixedWidthRows(from, most) : strings.take(from, most, TARGET_BYTES);
    FlatVector page = column.slice(from, rows);
    Parts parts = strings == null ? plan(page) : null;
    out.putByte((parts == null ? requireNonNull(strings).kind() : parts.kind).ordinal());
    long[] validity = page.validity();
    boolean hasNulls = validity != null && Bits.count(validity, rows) < rows;
    out.putByte(hasNulls ? 1 : 0);
    if (hasNulls) {
      Bits.store(requireNonNull(validity), rows, out.append(Long.BYTES * Bits.words(rows)));
    }
    if (parts == null) {
      requireNonNull(strings).writeTaken(out);
    } else {
      parts.write(out);
    }
    return rows;
  }

  /// A page of fixed-width values.
  private record Parts(PageKind kind, int places, List<Plan> streams) {
    long bytes() {
      return streams.stream().mapToLong(Plan::bytes).sum();
    }

    void write(Output out) {
      if (kind == PageKind.DECIMAL_REALS) {
        out.putByte(places);
      }
      streams.forEach(stream -> stream.write(out));
    }
  }

  private int left(int from) {
    return column.length() - from;
  }

  /// Whole batches, so that the pages of different columns end together and batches stay full.
  private int fixedWidthRows(int from, int most) {
    if (most <= Batch.MAX_ROWS) {
      return most;
    }
    int batches = (int) Math.round(8.0 * TARGET_BYTES / sampleBitsPerRow(from) / Batch.MAX_ROWS);
    return (int) Math.min(most, (long) Math.max(1, batches) * Batch.MAX_ROWS);
  }

  private Parts plan(FlatVector page) {
    int rows = page.length();
    if (page instanceof WideVector) {
      return planWide(page);
    }
    load(page, page.address(), page.width(), 1, longs);
    Plan direct = integers.plan(longs, rows);
    if (page instanceof IntegerVector) {
      return new Parts(codes ? PageKind.CODES : PageKind.INTEGERS, 0, List.of(direct));
    }
    Parts raw = new Parts(PageKind.REALS, 0, List.of(direct));
    int places = RealValues.Decimal.placesFor(longs, rows);
    if (places < 0) {
      return raw;
    }
    long[] digits = new long[rows];
    long[] corrections = new long[rows];
    RealValues.Decimal.split(longs, rows, places, digits, corrections);
    List<Plan> streams = List.of(integers.plan(digits, rows), integers.plan(corrections, rows));
    Parts decimal = new Parts(PageKind.DECIMAL_REALS, places, streams);
    return decimal.bytes() < raw.bytes() ? decimal : raw;
  }

  private Parts planWide(FlatVector page) {
    int rows = page.length();
    long[] highs = new long[rows];
    load(page, page.address(), Long.BYTES, 2, longs);
    load(page, page.address() + Long.BYTES, Long.BYTES, 2, highs);
    Plan lows = integers.plan(longs, rows);
    return IntStream.range(0, rows).allMatch(row -> highs[row] == longs[row] >> 63)
        ? new Parts(PageKind.INTEGERS, 0, List.of(lows))
        : new Parts(PageKind.WIDE_INTEGERS, 0, List.of(lows, integers.plan(highs, rows)));
  }

  /// Copies every `stride`th integer. What NULL rows hold is free to choose: where they are most of
  /// the page, one value makes it sparse; elsewhere the row before keeps runs and deltas small.
  private static void load(FlatVector page, long address, int width, int stride, long[] target) {
    int rows = page.length();
    if (width == Long.BYTES && stride == 1) {
      Memory.copy(address, target, rows);
    } else {
      for (int row = 0; row < rows; row++) {
        target[row] = Memory.getInteger(address, width, (long) row * stride);
      }
    }
    long[] validity = page.validity();
    if (validity == null) {
      return;
    }
    int present = Bits.count(validity, rows);
    long filler = present == 0 ? 0 : target[BitSet.valueOf(validity).nextSetBit(0)];
    for (int row = 0; row < rows; row++) {
      if (!Bits.get(validity, row)) {
        target[row] = filler;
      } else if (present > rows / 2) {
        filler = target[row];
      }
    }
  }
}
