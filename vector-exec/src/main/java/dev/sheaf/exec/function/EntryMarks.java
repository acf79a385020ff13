package dev.sheaf.exec.function;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.EntryPieces;
import dev.sheaf.exec.vector.LazyBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Which entries of each row pass a test. All rows' entries are tested together, by the kernels
/// that test rows, and a row's are then read 64 at a time.
final class EntryMarks {
  private final EntryPieces pieces;
  private final VectorBuffer repeated;
  private long[] bits = new long[0];

  EntryMarks(Workspace workspace) {
    this.pieces = new EntryPieces(workspace);
    this.repeated = workspace.newVectorBuffer();
  }

  /// Tests batches of a part of the entries and, if there is one, their rows' `argument`.
  EntryMarks find(
      Entries entries, int part, @Nullable Vector argument, Function<Batch, long[]> test) {
    pieces.start(entries);
    int words = Bits.words(pieces.total()) + 2;
    bits = bits.length < words ? new long[words] : bits;
    while (pieces.next()) {
      Batch parts = pieces.of(entries, 0);
      Batch tested =
          new LazyBatch(
              pieces.count(),
              argument == null ? 1 : 2,
              column ->
                  column == 0 || argument == null
                      ? parts.column(part)
                      : repeated.gather(argument, pieces.owners(), pieces.count()));
      System.arraycopy(
          test.apply(tested), 0, bits, pieces.from() >>> 6, Bits.words(pieces.count()));
    }
    return this;
  }

  /// Turns to the entries that do not pass.
  EntryMarks inverted() {
    Bits.not(bits, pieces.total());
    return this;
  }

  /// The position of a row's first mark, from 1, or else 0.
  int first(int row) {
    int from = pieces.start(row);
    int end = pieces.start(row + 1);
    long word = word(from, end);
    int at = from;
    while (end - at > Long.SIZE && word == 0) {
      at += Long.SIZE;
      word = word(at, end);
    }
    return (at - from + Long.numberOfTrailingZeros(word) + 1) & anyIn(word);
  }

  /// Each row's [#first], but no more than `limit`.
  Vector firsts(int limit, BatchCall call) {
    long out = call.reserve();
    for (int row = 0; row < call.rows(); row++) {
      Memory.putLong(out + 8L * row, Math.min(first(row), limit));
    }
    return call.longs();
  }

  /// Whether each row has a mark.
  Vector any(BatchCall call) {
    return firsts(1, call);
  }

  /// The position of a row's last mark, from 1, or else 0.
  int last(int row) {
    int from = pieces.start(row);
    int end = pieces.start(row + 1);
    int at = Math.max(from, end - Long.SIZE);
    long word = word(at, end);
    while (at > from && word == 0) {
      end = at;
      at = Math.max(from, end - Long.SIZE);
      word = word(at, end);
    }
    return (at - from + Long.SIZE - Long.numberOfLeadingZeros(word)) & anyIn(word);
  }

  /// The marks among a row's first `limit` entries.
  int count(int row, int limit) {
    int at = pieces.start(row);
    int end = at + Math.min(limit, pieces.start(row + 1) - at);
    int count = Long.bitCount(word(at, end));
    for (at += Long.SIZE; at < end; at += Long.SIZE) {
      count += Long.bitCount(word(at, end));
    }
    return count;
  }

  /// The marked entries of `entries`, whose rows may be longer or shorter than those tested.
  Entries keep(Entries entries, BatchCall call) {
    int[] lengths = call.lengths();
    for (int row = 0; row < call.rows(); row++) {
      lengths[row] = call.isNull(row) ? 0 : count(row, entries.lengths()[row]);
    }
    int[] positions = call.positions(call.layOut());
    for (int row = 0, kept = 0; row < call.rows(); row++) {
      int from = pieces.start(row);
      int end = kept + lengths[row];
      for (int done = 0; kept < end; done += Long.SIZE) {
        long word = word(from + done, Integer.MAX_VALUE);
        for (; word != 0 && kept < end; word &= word - 1) {
          positions[kept++] = entries.starts()[row] + done + Long.numberOfTrailingZeros(word);
        }
      }
    }
    return call.picked(entries.parts());
  }

  /// The bits from `at` on, with zeros for those from `end` on.
  private long word(int at, int end) {
    long word = (bits[at >>> 6] >>> at) | ((bits[(at >>> 6) + 1] << 1) << ~at);
    return end - at >= Long.SIZE ? word : word & ((1L << (end - at)) - 1);
  }

  /// All ones if any bit is set, without a branch.
  private static int anyIn(long word) {
    return (int) ((word | -word) >> 63);
  }
}
