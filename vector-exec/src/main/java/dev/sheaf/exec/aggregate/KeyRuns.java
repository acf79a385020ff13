package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Collapses neighbouring rows that have the same keys, as sorted input does, so that each run is
/// looked up once. Used by one thread.
final class KeyRuns {
  private static final int SAMPLE_ROWS = Long.SIZE;

  private final KeyFormat format;

  private final Kernels kernels;
  private final Buffer groupOfRow;
  private final VectorBuffer kept;
  private final long[] same = new long[Bits.words(Batch.MAX_ROWS)];

  /// The first row of each run.
  private final Selection starts;

  KeyRuns(KeyFormat format, Workspace workspace) {
    this.format = format;

    this.kernels = workspace.kernels();
    this.groupOfRow = workspace.newBuffer();
    this.kept = workspace.newVectorBuffer();
    this.starts = new Selection(kernels);
  }

  /// Whether a sample shows that the keys come in ascending runs. A constant key has a single row.
  static boolean arePresent(List<IntegerVector> keys) {
    long changes = 0;
    boolean sampled = false;
    boolean falls = false;
    for (IntegerVector key : keys) {
      for (int row = 0; key.length() > SAMPLE_ROWS && row < SAMPLE_ROWS; row++) {
        changes |= key.getLong(row) == key.getLong(row + 1) ? 0 : 1L << row;
        falls |= keys.size() == 1 && key.getLong(row) > key.getLong(row + 1);
        sampled = true;
      }
    }
    return sampled && !falls && Long.bitCount(changes) <= SAMPLE_ROWS / 2;
  }

  /// Moves the first key of each run to the front, and returns how many there are. If a sample
  /// shows that it would not pay, it leaves all the rows.
  int collapse(States keys, int rows) {
    if (rows <= SAMPLE_ROWS || repeats(keys) < SAMPLE_ROWS / 2) {
      return rows;
    }
    long[] firsts = starts.mask();
    if (format instanceof WideKeys wide) {
      return collapseWide(wide, keys, rows);
    }
    Bits.fill(firsts, rows, false);
    for (int word = 0; word < format.words(); word++) {
      kernels.compare().equal(keys.at(1, word), keys.at(0, word), Long.BYTES, rows - 1, same);
      Bits.orNot(firsts, same, rows - 1);
    }
    for (int word = Bits.words(rows) - 1; word >= 0; word--) {
      firsts[word] = firsts[word] << 1 | (word == 0 ? 1 : firsts[word - 1] >>> 63);
    }
    starts.update(rows);
    for (int word = 0; word < format.words(); word++) {
      FlatVector all = IntegerVector.unbounded(keys.at(0, word), Long.BYTES, rows, null);
      Memory.copy(kept.select(all, starts).address(), all.address(), 8L * starts.count());
    }
    return starts.count();
  }

  /// Turns the groups of the runs into those of the rows.
  Groups expand(Groups ofRuns, int rows) {
    Groups groups = Groups.reserve(groupOfRow, rows);
    long[] firsts = starts.mask();
    for (int row = 0, run = -1; row < rows; row++) {
      run += (int) (firsts[row >>> 6] >>> row) & 1;
      groups.set(row, ofRuns.get(run));
    }
    return groups;
  }

  private int repeats(States keys) {
    long changes = 0;
    for (int word = 0; word < (format instanceof WideKeys ? 1 : format.words()); word++) {
      for (int row = 0; row < SAMPLE_ROWS; row++) {
        changes |= Bits.differ(keys.getLong(row, word), keys.getLong(row + 1, word)) << row;
      }
    }
    return SAMPLE_ROWS - Long.bitCount(changes);
  }

  private int collapseWide(WideKeys wide, States keys, int rows) {
    Bits.fill(starts.mask(), rows, false);
    for (int row = 0, runs = 0; row < rows; row++) {
      if (row == 0 || !wide.equal(keys.at(row, 0), keys.at(runs - 1, 0))) {
        keys.copy(runs++, keys, row, wide.words());
        Bits.set(starts.mask(), row);
      }
    }
    starts.update(rows);
    return starts.count();
  }
}
