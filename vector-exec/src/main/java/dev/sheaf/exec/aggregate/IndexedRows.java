package dev.sheaf.exec.aggregate;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Workspace;
import org.jspecify.annotations.Nullable;

/// Groups side by side in the order in which they came, each as its keys and then its states, and
/// an open-addressing index of them. A slot of the index is the upper half of a hash above a row's
/// number plus one, so keys are read only to confirm a near-certain match.
final class IndexedRows implements HashedRows {
  private static final long TAG = -1L << 32;
  private static final long CACHED_BYTES = 256 << 10;

  private final @Nullable WideKeys wideKeys;
  private final int keyWords;
  private final int rowBytes;
  private final Blobs blobs;
  private final Kernels kernels;
  private final Buffer rows;
  private final Buffer index;

  /// A byte for each row: its partition of a [Run].
  private final Buffer partitions;

  // Of the present step: the hashes, and the positions in it of the rows that are new and that are
  // not.
  private final long[] hashes = new long[STEP];
  private final int[] fresh = new int[STEP + 16];
  private final int[] repeated = new int[STEP + 16];
  private final long[] mask = new long[Bits.words(STEP)];
  private int freshCount;
  private int repeatedCount;

  private long lastSlot;
  private int room;
  private int size;

  /// Keeps the JIT from dropping the loads that fetch slots.
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  IndexedRows(KeyFormat format, int stateWords, Blobs blobs, Workspace workspace) {
    this.wideKeys = format instanceof WideKeys wide ? wide : null;
    this.keyWords = format.words();
    this.rowBytes = Long.BYTES * (keyWords + stateWords);
    this.blobs = blobs;
    this.kernels = workspace.kernels();
    this.rows = workspace.newBuffer();
    this.index = workspace.newBuffer();
    this.partitions = workspace.newBuffer();
  }

  int rowBytes() {
    return rowBytes;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int room() {
    return room;
  }

  long row(int number) {
    return rows.address() + (long) number * rowBytes;
  }

  @Override
  public States states() {
    return statesOf(row(0));
  }

  @Override
  public Run toRun(Workspace workspace) {
    return new Run(row(0), size, rowBytes, partitions.address(), workspace);
  }

  /// The states of rows that are laid out as these are.
  States statesOf(long first) {
    return keysOf(first).skip(keyWords);
  }

  @Override
  public void clear(long count) {
    size = 0;
    rows.reserve(count * rowBytes);
    makeRoom(count);
  }

  /// Keeps the rows, and makes room for `count` in all.
  void makeRoom(long count) {
    room = Math.toIntExact(count);
    rows.grow(count * rowBytes);
    partitions.grow(count);
    lastSlot = Long.highestOneBit(Math.max(8, 4 * count - 1)) - 1;
    long slots = index.reserveZeroed(8 * (lastSlot + 1));
    for (int from = 0; from < size; from += STEP) {
      int step = hash(keysOf(row(0)), from, size);
      for (int i = 0; i < step; i++) {
        long slot = hashes[i] & lastSlot;
        while (Memory.getLong(slots + 8 * slot) != 0) {
          slot = (slot + 1) & lastSlot;
        }
        Memory.putLong(slots + 8 * slot, (hashes[i] & TAG) | (from + i + 1));
      }
    }
  }

  @Override
  public void release() {
    rows.release();
    index.release();
    partitions.release();
    lastSlot = 0;
    room = 0;
    size = 0;
  }

  @Override
  public void lookUp(States keys, Groups found, ByteArena strings) {
    for (int from = 0; from < found.count(); from += STEP) {
      int before = size;
      guess(hash(keys, from, found.count()), from, found);
      kernels.move().fill(0, freshCount * rowBytes / Long.BYTES, row(before), Long.BYTES);
      for (int word = 0; word < keyWords; word++) {
        copyWord(keys, from, word, before);
      }
      confirm(keys, from, found, keyWords);
      for (int row = before; wideKeys != null && row < size; row++) {
        wideKeys.detach(row(row), strings);
      }
    }
  }

  /// Adds those of some whole rows whose keys are new, as they are. There must be room for them
  /// all.
  ///
  /// @param targets has room for each of the rows, as `sources` does
  /// @return how many others there are: `sources` lists them, and `targets` their rows here
  int absorb(long first, Groups targets, Groups sources) {
    States keys = keysOf(first);
    int others = 0;
    for (int from = 0; from < targets.count(); from += STEP) {
      int before = size;
      guess(hash(keys, from, targets.count()), from, targets);
      if (repeatedCount == 0) {
        Memory.copy(keys.at(from, 0), row(before), (long) freshCount * rowBytes);
        continue;
      }
      for (int i = 0; i < freshCount; i++) {
        HashedRows.copyRow(keys.at(from + fresh[i], 0), row(before + i), rowBytes);
      }
      confirm(keys, from, targets, rowBytes / Long.BYTES);
      for (int i = 0; i < repeatedCount; i++) {
        targets.set(others, targets.get(from + repeated[i]));
        sources.set(others++, from + repeated[i]);
      }
    }
    return others;
  }

  /// Gives `sketch` the hashes of some rows that are laid out as these are.
  void sample(long first, int count, UltraLogLog sketch) {
    for (int from = 0; from < count; from += STEP) {
      for (int i = 0, step = hash(keysOf(first), from, count); i < step; i++) {
        // Their top bits are those of their partition.
        sketch.add(Hashes.ofLong(hashes[i]));
      }
    }
  }

  private States keysOf(long first) {
    return new States(first, rowBytes, Long.BYTES, blobs);
  }

  /// Hashes the keys of a step, and returns how many it has.
  private int hash(States keys, int from, int end) {
    int count = Math.min(STEP, end - from);
    // The first word of wide keys is a hash of them all.
    HashedRows.hash(keys, wideKeys == null ? keyWords : 1, from, count, hashes, kernels);
    // With no branch between these loads, the CPU waits for many of them at once.
    long sum = 0;
    for (int i = 0; 8 * lastSlot > CACHED_BYTES && i < count; i++) {
      sum += Memory.getLong(index.address() + 8 * (hashes[i] & lastSlot));
    }
    fetched = sum;
    return count;
  }

  /// Gives each key the first row with its tag, or else the number of a new one.
  private void guess(int count, int from, Groups found) {
    long slots = index.address();
    long last = lastSlot;
    int first = size;
    int added = 0;
    // New rows are noted in a mask. A store whose address awaits a load holds up later loads.
    for (int start = 0; start < count; start += Long.SIZE) {
      long news = 0;
      for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
        long hash = hashes[i];
        long slot = hash & last;
        long entry = Memory.getLong(slots + 8 * slot);
        // One test for both "free" and "found", which alternate unpredictably: the lesser is zero.
        while (Math.min(entry & ~TAG, (entry ^ hash) >>> 32) != 0) {
          slot = (slot + 1) & last;
          entry = Memory.getLong(slots + 8 * slot);
        }
        int isNew = ((int) entry - 1) >>> 31;
        int number = (int) entry | ((first + added + 1) & -isNew);
        Memory.putLong(slots + 8 * slot, (hash & TAG) | number);
        found.set(from + i, number - 1);
        news |= (long) isNew << i;
        added += isNew;
      }
      mask[start >>> 6] = news;
    }
    freshCount = kernels.move().positions(mask, count, fresh);
    Bits.not(mask, count);
    Bits.trim(mask, count);
    repeatedCount = kernels.move().positions(mask, count, repeated);
    for (int i = 0; i < added; i++) {
      notePartition(first + i, hashes[fresh[i]]);
    }
    size += added;
  }

  private void copyWord(States keys, int from, int word, int firstRow) {
    long to = row(firstRow) + (long) Long.BYTES * word;
    for (int i = 0; i < freshCount; i++) {
      Memory.putLong(to + (long) i * rowBytes, keys.getLong(from + fresh[i], word));
    }
  }

  /// Corrects the rare wrong guesses, and takes those that turn out to be new off [#repeated].
  private void confirm(States keys, int from, Groups found, int copiedWords) {
    if (allConfirmed(keys, from, found)) {
      return;
    }
    int kept = 0;
    for (int i = 0; i < repeatedCount; i++) {
      int before = size;
      int position = from + repeated[i];
      found.set(position, search(keys, position, hashes[repeated[i]], copiedWords));
      if (size == before) {
        repeated[kept++] = repeated[i];
      }
    }
    repeatedCount = kept;
  }

  private boolean allConfirmed(States keys, int from, Groups found) {
    long differences = 0;
    for (int word = 0; word < (wideKeys == null ? keyWords : 1); word++) {
      long own = row(0) + (long) Long.BYTES * word;
      for (int i = 0; i < repeatedCount; i++) {
        long resident = Memory.getLong(own + (long) found.get(from + repeated[i]) * rowBytes);
        differences |= resident ^ keys.getLong(from + repeated[i], word);
      }
    }
    for (int i = 0; wideKeys != null && i < repeatedCount; i++) {
      differences |= equal(keys, from + repeated[i], found.get(from + repeated[i])) ? 0 : 1;
    }
    return differences == 0;
  }

  private int search(States keys, int position, long hash, int copiedWords) {
    for (long slot = hash & lastSlot; ; slot = (slot + 1) & lastSlot) {
      long entry = Memory.getLong(index.address() + 8 * slot);
      if (entry == 0) {
        Memory.fill(row(size), rowBytes, (byte) 0);
        keysOf(row(0)).copy(size, keys, position, copiedWords);
        notePartition(size, hash);
        Memory.putLong(index.address() + 8 * slot, (hash & TAG) | ++size);
        return size - 1;
      }
      if (((entry ^ hash) & TAG) == 0 && equal(keys, position, (int) entry - 1)) {
        return (int) entry - 1;
      }
    }
  }

  private boolean equal(States keys, int position, int row) {
    if (wideKeys != null) {
      return wideKeys.equal(keys.at(position, 0), row(row));
    }
    long differences = 0;
    for (int word = 0; word < keyWords; word++) {
      differences |= keys.getLong(position, word) ^ Memory.getLong(row(row) + 8L * word);
    }
    return differences == 0;
  }

  private void notePartition(int row, long hash) {
    Memory.putByte(partitions.address() + row, Run.partitionOf(hash));
  }
}
