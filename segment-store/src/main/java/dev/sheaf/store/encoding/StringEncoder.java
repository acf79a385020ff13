package dev.sheaf.store.encoding;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.io.Output;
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
  private final @Nullable SymbolCoder symbols;
  private long[] offsets = new long[0];
  private int taken;

  StringEncoder(BytesVector column, IntegerEncoder integers, Workspace workspace) {
    this.column = column;
    this.integers = integers;
    this.bytes = new Output(workspace);
    this.symbols = trainIfWorthwhile(column, bytes, workspace);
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
    for (taken = 0; taken < most && bytes.size() < 2 * targetBytes; ) {
      int pastBlock = (from + taken) % IntegerStream.BLOCK;
      if (bytes.size() >= targetBytes && pastBlock == 0) {
        break;
      }
      int rows = Math.min(most - taken, IntegerStream.BLOCK - pastBlock);
      BytesVector next = (BytesVector) column.slice(from + taken, rows);
      taken +=
          symbols == null
              ? copy(next, 2 * targetBytes)
              : symbols.encode(next, bytes, offsets, taken + 1);
    }
    return taken;
  }

  void writeTaken(Output out) {
    if (symbols != null) {
      symbols.table().write(out);
    }
    integers.plan(offsets, taken + 1).write(out);
    out.putBytes(bytes.address(), bytes.size());
  }

  /// Returns how many strings it took before the page was full.
  private int copy(BytesVector strings, int fullBytes) {
    int row = 0;
    for (; row < strings.length() && bytes.size() < fullBytes; row++) {
      if (!strings.isNull(row)) {
        bytes.putBytes(Views.data(strings.view(row)), Views.length(strings.view(row)));
      }
      offsets[taken + row + 1] = bytes.size();
    }
    return row;
  }

  private static @Nullable SymbolCoder trainIfWorthwhile(
      BytesVector column, Output trial, Workspace workspace) {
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
    int[] rows =
        IntStream.iterate(0, row -> row < column.length(), row -> row + stride)
            .filter(row -> !column.isNull(row))
            .toArray();
    BytesVector sample =
        (BytesVector) workspace.newVectorBuffer().gather(column, rows, rows.length);
    SymbolCoder coder = new SymbolCoder(SymbolTable.train(sample), workspace);
    long[] ends = new long[rows.length];
    for (int done = 0; done < rows.length; ) {
      done += coder.encode((BytesVector) sample.slice(done, rows.length - done), trial, ends, done);
    }
    return trial.size() < WORTHWHILE * (double) Rows.stringBytes(sample, 0) ? coder : null;
  }
}
