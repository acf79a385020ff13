package dev.sheaf.store.encoding;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Output;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Encodes the pages of a string column that has no dictionary.
final class StringEncoder {
  private static final int SAMPLE_BYTES = 32 << 10;
  private static final int SHORTEST_AVERAGE_FOR_SYMBOLS = 8;

  /// Decoding sets aside eight times a string's coded size, so very long ones stay plain.
  private static final int LONGEST_FOR_SYMBOLS = 64 << 10;

  private static final double WORTHWHILE = 0.7;

  private final BytesVector column;
  private final IntegerEncoder integers;
  private final Output bytes;
  private final @Nullable SymbolTable symbols;
  private long[] offsets = new long[0];
  private int taken;

  StringEncoder(BytesVector column, IntegerEncoder integers, Workspace workspace) {
    this.column = column;
    this.integers = integers;
    this.bytes = new Output(workspace);
    this.symbols = trainIfWorthwhile(column, bytes);
  }

  PageKind kind() {
    return symbols == null ? PageKind.STRINGS : PageKind.SYMBOL_STRINGS;
  }

  /// Takes rows for a page until it is full, and returns how many.
  int take(int from, int most, int targetBytes) {
    if (offsets.length <= most) {
      offsets = new long[most + 1];
    }
    bytes.truncate(0);
    // A page that is nearly full runs on to a whole block of rows, to keep batches aligned.
    for (taken = 0; taken < most && bytes.size() < 2 * targetBytes; taken++) {
      if (bytes.size() >= targetBytes && (from + taken) % IntegerStream.BLOCK == 0) {
        break;
      }
      if (!column.isNull(from + taken)) {
        append(column.view(from + taken));
      }
      offsets[taken + 1] = bytes.size();
    }
    return taken;
  }

  void writeTaken(Output out) {
    if (symbols != null) {
      symbols.write(out);
    }
    integers.plan(offsets, taken + 1).write(out);
    out.putBytes(bytes.address(), bytes.size());
  }

  private void append(long view) {
    if (symbols == null) {
      bytes.putBytes(Views.data(view), Views.length(view));
    } else {
      symbols.encode(view, bytes);
    }
  }

  private static @Nullable SymbolTable trainIfWorthwhile(BytesVector column, Output trial) {
    long total = 0;
    int longest = 0;
    int present = 0;
    for (int row = 0; row < column.length(); row++) {
      if (!column.isNull(row)) {
        total += Views.length(column.view(row));
        longest = Math.max(longest, Views.length(column.view(row)));
        present++;
      }
    }
    if (total < Math.max(SAMPLE_BYTES, (long) SHORTEST_AVERAGE_FOR_SYMBOLS * present)
        || longest > LONGEST_FOR_SYMBOLS) {
      return null;
    }
    int stride = (int) (total / SAMPLE_BYTES) | 1;
    long[] sample =
        IntStream.iterate(0, row -> row < column.length(), row -> row + stride)
            .filter(row -> !column.isNull(row))
            .mapToLong(column::view)
            .toArray();
    SymbolTable table = SymbolTable.train(sample);
    Arrays.stream(sample).forEach(view -> table.encode(view, trial));
    int plainBytes = Arrays.stream(sample).mapToInt(Views::length).sum();
    return trial.size() < WORTHWHILE * plainBytes ? table : null;
  }
}
