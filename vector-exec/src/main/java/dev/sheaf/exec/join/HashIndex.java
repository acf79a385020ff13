package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.LazyColumns;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.stream.Stream;

/// An index of any keys, or of none, by open addressing. A slot is half of a key's hash above its
/// group plus one, so the keys themselves are read only to confirm a near-certain match.
final class HashIndex implements KeyIndex {
  private static final long TAG = -1L << 32;
  private static final int NO_GROUP = -1;

  private final List<JoinKey> specs;
  private final FlatVector[] keys;
  private final Kernels kernels;
  private final long slots;
  private final long lastSlot;
  private final long groupOfRow;
  private volatile boolean unique = true;

  /// Adds the phase that fills it.
  HashIndex(List<JoinKey> specs, FlatVector[] keys, int rows, Phases phases, Workspace workspace) {
    long count = keys.length == 0 ? 2 : slotsFor(rows);
    this.specs = specs;
    this.keys = keys;
    this.kernels = workspace.kernels();
    this.slots = workspace.newBuffer().reserveZeroed(8 * count);
    this.lastSlot = count - 1;
    this.groupOfRow = workspace.newBuffer().reserve(4L * rows);
    phases.addForRows(rows, this::addRows);
  }

  @Override
  public boolean isUnique() {
    return unique;
  }

  @Override
  public long groupOfRow() {
    return groupOfRow;
  }

  @Override
  public Lookup newLookup(Workspace workspace) {
    return new Finder(workspace);
  }

  /// Each collision is a mispredicted branch. A small table can afford to have fewer.
  private static long slotsFor(int rows) {
    return rows < 1 << 20
        ? Long.highestOneBit(rows + 1L) * (rows < 1 << 12 ? 16 : 4)
        : 2 * Long.highestOneBit(rows + rows / 2L);
  }

  private void addRows(int first, int end) {
    RowHashes hasher = new RowHashes(kernels);
    long[] entries = new long[Math.min(end - first, Batch.MAX_ROWS)];
    boolean repeats = false;
    for (int start = first; start < end; start += entries.length) {
      int from = start;
      int count = Math.min(entries.length, end - from);
      long[] hashes = hasher.of(Stream.of(keys).map(key -> key.slice(from, count)).toList(), count);
      firstSlots(hashes, count, entries);
      for (int i = 0; i < count; i++) {
        int row = from + i;
        int group = canMatch(row) ? insert(hashes[i], row) : row;
        Memory.putInt(groupOfRow + 4L * row, group);
        repeats |= group != row;
      }
    }
    if (repeats) {
      unique = false;
    }
  }

  /// With no branch between these loads, the CPU waits for many of them at once.
  private void firstSlots(long[] hashes, int count, long[] entries) {
    for (int i = 0; i < count; i++) {
      entries[i] = Memory.getLong(slots + 8 * (hashes[i] & lastSlot));
    }
  }

  private boolean canMatch(int row) {
    for (int key = 0; key < keys.length; key++) {
      if (keys[key].isNull(row) && !specs.get(key).nullSafe()) {
        return false;
      }
    }
    return true;
  }

  private int insert(long hash, int row) {
    for (long index = hash & lastSlot; ; index = (index + 1) & lastSlot) {
      long address = slots + 8 * index;
      if (Memory.getLong(address) == 0
          && Memory.compareAndSetLong(address, 0, (hash & TAG) | (row + 1))) {
        return row;
      }
      long slot = Memory.getLong(address);
      if (((slot ^ hash) & TAG) == 0 && equal(keys, row, (int) slot - 1)) {
        return (int) slot - 1;
      }
    }
  }

  /// The first group with this hash's tag.
  private int guess(long hash) {
    for (long index = hash & lastSlot; ; index = (index + 1) & lastSlot) {
      long slot = Memory.getLong(slots + 8 * index);
      if (slot == 0 || ((slot ^ hash) & TAG) == 0) {
        return (int) slot - 1;
      }
    }
  }

  private int search(long hash, FlatVector[] values, int row) {
    for (long index = hash & lastSlot; ; index = (index + 1) & lastSlot) {
      long slot = Memory.getLong(slots + 8 * index);
      if (slot == 0 || (((slot ^ hash) & TAG) == 0 && equal(values, row, (int) slot - 1))) {
        return (int) slot - 1;
      }
    }
  }

  /// NULL equals NULL here: a row with a NULL that must not match was never inserted.
  private boolean equal(FlatVector[] values, int row, int group) {
    for (int key = 0; key < keys.length; key++) {
      if (!equal(values[key], row, keys[key], group)) {
        return false;
      }
    }
    return true;
  }

  private static boolean equal(FlatVector left, int leftRow, FlatVector right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return left.isNull(leftRow) && right.isNull(rightRow);
    }
    if (left instanceof IntegerVector first && right instanceof IntegerVector second) {
      return first.getLong(leftRow) == second.getLong(rightRow);
    }
    return left instanceof BytesVector strings
        ? Views.equal(strings.view(leftRow), ((BytesVector) right).view(rightRow))
        : Rows.compare(left, leftRow, right, rightRow) == 0;
  }

  /// Guesses each row's group by the tag, and then confirms the guesses a column at a time.
  private final class Finder implements Lookup {
    private final RowHashes hasher = new RowHashes(kernels);
    private final LazyColumns flattened;
    private final FlatVector[] values = new FlatVector[keys.length];
    private final Selection guessed;
    private int[] groupOf = new int[0];
    private long[] entries = new long[0];

    Finder(Workspace workspace) {
      this.flattened = new LazyColumns(workspace);
      this.guessed = new Selection(workspace.kernels());
    }

    @Override
    public void find(List<Vector> probes, int rows, long[] found) {
      if (groupOf.length < rows) {
        groupOf = new int[rows];
        entries = new long[rows];
      }
      long[] hashes = hasher.of(probes, rows);
      guessAll(hashes, rows, found);
      if (Bits.count(found, rows) == 0) {
        return;
      }
      for (int key = 0; key < keys.length; key++) {
        values[key] = flattened.buffer(key).flatten(probes.get(key));
        long[] validity = values[key].validity();
        if (validity != null && !specs.get(key).nullSafe()) {
          Bits.and(found, validity, rows);
        }
      }
      guessed.set(found, rows);
      int[] candidates = guessed.positions();
      boolean confirmed = true;
      for (int key = 0; key < keys.length; key++) {
        confirmed &= allEqual(key, candidates, guessed.count());
      }
      for (int i = 0; !confirmed && i < guessed.count(); i++) {
        int row = candidates[i];
        groupOf[row] = search(hashes[row], values, row);
        if (groupOf[row] == NO_GROUP) {
          Bits.clear(found, row);
        }
      }
    }

    @Override
    public void groups(int[] rows, int count, int[] into) {
      for (int i = 0; i < count; i++) {
        into[i] = groupOf[rows[i]];
      }
    }

    /// Most rows are settled by their first slot, with no branch.
    private void guessAll(long[] hashes, int rows, long[] found) {
      firstSlots(hashes, rows, entries);
      long[] collided = guessed.mask();
      for (int start = 0; start < rows; start += Long.SIZE) {
        long taken = 0;
        long alien = 0;
        for (int row = Math.min(rows, start + Long.SIZE) - 1; row >= start; row--) {
          long entry = entries[row];
          groupOf[row] = (int) entry - 1;
          taken = 2 * taken + (-(entry & ~TAG) >>> 63);
          alien = 2 * alien + (-((entry ^ hashes[row]) >>> 32) >>> 63);
        }
        found[start >>> 6] = taken & ~alien;
        collided[start >>> 6] = taken & alien;
      }
      guessed.update(rows);
      int[] positions = guessed.positions();
      for (int i = 0, count = guessed.count(); i < count; i++) {
        int row = positions[i];
        groupOf[row] = guess(hashes[row]);
        found[row >>> 6] |= (long) (~groupOf[row] >>> 31) << row;
      }
    }

    private boolean allEqual(int column, int[] rows, int count) {
      FlatVector probe = values[column];
      FlatVector key = keys[column];
      // Unless NULLs match, neither the candidates nor their groups have any.
      if (probe instanceof IntegerVector left
          && key instanceof IntegerVector right
          && (!specs.get(column).nullSafe() || (!left.mayHaveNulls() && !right.mayHaveNulls()))) {
        long differences = 0;
        for (int i = 0; i < count; i++) {
          differences |= left.getLong(rows[i]) ^ right.getLong(groupOf[rows[i]]);
        }
        return differences == 0;
      }
      boolean same = true;
      for (int i = 0; i < count; i++) {
        same &= equal(probe, rows[i], key, groupOf[rows[i]]);
      }
      return same;
    }
  }
}
