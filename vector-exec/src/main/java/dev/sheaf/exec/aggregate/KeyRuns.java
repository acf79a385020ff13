package dev.sheaf.exec.aggregate;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Collapses neighbouring rows that have the same keys, as sorted input does, so that each run is
/// looked up once. Used by one thread.
final class KeyRuns {
  private static final int SAMPLE_ROWS = Long.SIZE;

  private final KeyFormat format;

  private final Buffer runOfRow;

  KeyRuns(KeyFormat format, Workspace workspace) {
    this.format = format;

    this.runOfRow = workspace.newBuffer();
  }

  /// Whether a sample shows that the keys come in runs. A constant key has a single row.
  static boolean arePresent(List<IntegerVector> keys) {
    long changes = 0;
    boolean sampled = false;
    for (IntegerVector key : keys) {
      for (int row = 0; key.length() > SAMPLE_ROWS && row < SAMPLE_ROWS; row++) {
        changes |= key.getLong(row) == key.getLong(row + 1) ? 0 : 1L << row;
        sampled = true;
      }
    }
    return sampled && Long.bitCount(changes) <= SAMPLE_ROWS / 2;
  }

  /// Moves the first key of each run to the front, and returns how many there are. If a sample
  /// shows that it would not pay, it leaves all the rows.
  int collapse(States keys, int rows) {
    if (rows <= SAMPLE_ROWS || repeats(keys) < SAMPLE_ROWS / 2) {
      return rows;
    }
    Groups runs = Groups.reserve(runOfRow, rows);
    return switch (format) {
      case WideKeys wide -> collapseWide(wide, keys, runs);
      case Packing packing when packing.words() == 1 -> collapsePacked(keys.address(), runs);
      case Packing _ -> collapseWords(keys, runs);
    };
  }

  /// Turns the groups of the runs into those of the rows.
  Groups expand(Groups ofRuns, int rows) {
    Groups groups = new Groups(runOfRow.address(), rows);
    for (int row = 0; row < rows; row++) {
      groups.set(row, ofRuns.get(groups.get(row)));
    }
    return groups;
  }

  private int repeats(States keys) {
    long changes = 0;
    for (int word = 0; word < (format instanceof WideKeys ? 1 : format.words()); word++) {
      for (int row = 0; row < SAMPLE_ROWS; row++) {
        changes |= changesAfter(keys, row, word) << row;
      }
    }
    return SAMPLE_ROWS - Long.bitCount(changes);
  }

  private static long changesAfter(States keys, int row, int word) {
    long difference = keys.getLong(row, word) ^ keys.getLong(row + 1, word);
    return (difference | -difference) >>> 63;
  }

  /// [#collapse] for keys of one word, which also tells the run of each row.
  static int collapsePacked(long keys, Groups runs) {
    int run = -1;
    long previous = 0;
    for (int row = 0; row < runs.count(); row++) {
      long key = Memory.getLong(keys + 8L * row);
      // Without a branch, since runs end unpredictably. Keys are positive.
      run += (int) (-(key ^ previous) >>> 63);
      Memory.putLong(keys + 8L * run, key);
      runs.set(row, run);
      previous = key;
    }
    return run + 1;
  }

  private int collapseWords(States keys, Groups runs) {
    Memory.fill(runs.address(), 4L * runs.count(), (byte) 0);
    for (int word = 0; word < format.words(); word++) {
      for (int row = 1; row < runs.count(); row++) {
        runs.set(row, runs.get(row) | (int) changesAfter(keys, row - 1, word));
      }
    }
    for (int row = 1, run = 0; row < runs.count(); row++) {
      run += runs.get(row);
      runs.set(row, run);
    }
    for (int word = 0; word < format.words(); word++) {
      for (int row = 1; row < runs.count(); row++) {
        keys.putLong(runs.get(row), word, keys.getLong(row, word));
      }
    }
    return runs.get(runs.count() - 1) + 1;
  }

  private static int collapseWide(WideKeys wide, States keys, Groups runs) {
    int run = 0;
    for (int row = 0; row < runs.count(); row++) {
      if (!wide.equal(keys.at(row, 0), keys.at(run, 0))) {
        keys.copy(++run, keys, row, wide.words());
      }
      runs.set(row, run);
    }
    return run + 1;
  }
}
