package dev.sheaf.exec.numbering;

import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.ViewTable;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Numbers the values of one key, for all threads, so that the key packs into few bits: a string
/// whatever dictionaries it arrives in, or a large integer such as the start of a day. An integer
/// is numbered as a string of its eight bytes.
///
/// Numbered values are never spilled. So there are many only of strings, and only while memory is
/// plentiful.
public final class KeyNumbers {
  public static final int FEW = 1 << 16;
  private static final int FEW_BYTES = 4 << 20;

  /// So many fit the CPU's cache.
  static final int SMALL = 4096;

  private static final int SMALL_BYTES = 256 << 10;
  private static final int MOST = 1 << 28;
  private static final int SHARDS =
      Integer.highestOneBit(Math.min(256, 8 * Runtime.getRuntime().availableProcessors()));
  private static final int COMMON_DICTIONARIES = 2 * Runtime.getRuntime().availableProcessors();
  private static final int CHUNK_BITS = 12;
  private static final int LARGEST_BLOCK = 1024;
  private static final long TAG = -1L << 32;

  private final PhysicalType type;
  private final boolean staysSmall;
  private final Workspace workspace;
  private final Shard[] shards = new Shard[SHARDS];
  private final AtomicLong bytes = new AtomicLong();
  private final LinkedHashMap<Long, int[]> commonById = new LinkedHashMap<>();
  private final Set<Dictionary> snapshots = ConcurrentHashMap.newKeySet();

  /// The addresses of the values' views, in chunks that never move.
  private volatile long[] chunks = new long[1];

  /// The numbers that have been handed to writers. One that is still unused is the empty string.
  private volatile int size;

  public KeyNumbers(PhysicalType type, Workspace workspace) {
    this(type, false, workspace);
  }

  /// One that takes only as many strings as are quick to look up.
  public static KeyNumbers ofFewStrings(Workspace workspace) {
    return new KeyNumbers(PhysicalType.BYTES, true, workspace);
  }

  private KeyNumbers(PhysicalType type, boolean staysSmall, Workspace workspace) {
    this.staysSmall = staysSmall;
    this.type = type;
    this.workspace = workspace;
    Arrays.setAll(shards, _ -> new Shard());
  }

  /// Whether a key is worth numbering, by the first of it that is seen. Small integers pack well as
  /// they are, and numbering is quick only for those that come in long runs.
  public static boolean suit(Vector first, DataType type) {
    if (type.physical() != PhysicalType.INTEGER || type.isWide()) {
      return type.physical() == PhysicalType.BYTES;
    }
    Vector values = first instanceof ConstantVector constant ? constant.value() : first;
    if (!(values instanceof IntegerVector integers)
        || IntegerVector.widthFor(integers.min(), integers.max()) < Long.BYTES) {
      return false;
    }
    int changes = 0;
    for (int row = 1; row < integers.length(); row++) {
      changes += integers.getLong(row) != integers.getLong(row - 1) ? 1 : 0;
    }
    return changes <= first.length() / 64;
  }

  public int size() {
    return size;
  }

  /// The values of some numbers, which are longs and may be in `into`.
  public Vector values(IntegerVector numbers, VectorBuffer into) {
    int count = numbers.length();
    if (size == 0) {
      return into.constant(Value.NULL, type, count);
    }
    long[] wanted = new long[count];
    Memory.copy(numbers.address(), wanted, count);
    long address = into.reserve(count, Views.BYTES);
    for (int i = 0; i < count; i++) {
      long copy = address + (long) Views.BYTES * i;
      if (numbers.isNull(i)) {
        // Its number may be any, even one that another thread is writing.
        Views.write(copy, copy, 0);
      } else {
        Views.copy(view((int) wanted[i]), copy);
      }
    }
    return asType(address, count, numbers.validity());
  }

  /// The values by their numbers, or null if there are none. No thread may be adding any.
  public @Nullable Dictionary snapshot() {
    if (size == 0) {
      return null;
    }
    Dictionary snapshot = copyValues(0, workspace.newVectorBuffer());
    snapshots.add(snapshot);
    return snapshot;
  }

  /// The values of some numbers, by way of a dictionary in `into`. Other threads may be adding
  /// more.
  public Vector asCodes(IntegerVector numbers, VectorBuffer into) {
    return size == 0
        ? into.constant(Value.NULL, type, numbers.length())
        : new DictionaryVector(copyValues(0, into), numbers);
  }

  /// Takes the lock of every shard from this one on, so that no value is half written.
  private Dictionary copyValues(int shard, VectorBuffer into) {
    if (shard < SHARDS) {
      synchronized (shards[shard]) {
        return copyValues(shard + 1, into);
      }
    }
    int count = size;
    long address = into.reserve(count, Views.BYTES);
    for (int first = 0; first < count; first += 1 << CHUNK_BITS) {
      long length = Math.min(1 << CHUNK_BITS, count - first);
      Memory.copy(view(first), address + (long) Views.BYTES * first, Views.BYTES * length);
    }
    return new Dictionary(asType(address, count, null), false);
  }

  /// Where threads tell each other what they know of a large dictionary's codes, under its lock.
  int @Nullable [] commonNumbers(Dictionary dictionary) {
    if (dictionary.size() <= SMALL || staysSmall) {
      return null;
    }
    synchronized (commonById) {
      int[] numbers = commonById.computeIfAbsent(dictionary.id(), _ -> new int[dictionary.size()]);
      if (commonById.size() > COMMON_DICTIONARIES) {
        commonById.pollFirstEntry();
      }
      return numbers;
    }
  }

  /// Whether the dictionary's codes are these numbers.
  boolean isSnapshot(Dictionary dictionary) {
    return snapshots.contains(dictionary);
  }

  private FlatVector asType(long views, int count, long @Nullable [] validity) {
    if (type == PhysicalType.BYTES) {
      return new BytesVector(views, count, validity);
    }
    for (int i = 0; i < count; i++) {
      Memory.putLong(views + 8L * i, Memory.getLong(views + (long) Views.BYTES * i + 4));
    }
    return IntegerVector.measured(views, Long.BYTES, count, validity, workspace.kernels());
  }

  private long view(int number) {
    return chunks[number >>> CHUNK_BITS] + (long) Views.BYTES * (number & ((1 << CHUNK_BITS) - 1));
  }

  /// Returns the first of `count` new numbers, which is at most [#LARGEST_BLOCK].
  private synchronized int reserve(int count) {
    int first = size;
    int chunk = (first + count - 1) >>> CHUNK_BITS;
    long[] all = chunk < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * chunk);
    if (all[chunk] == 0) {
      all[chunk] = workspace.newBuffer().reserve(Views.BYTES << CHUNK_BITS);
    }
    chunks = all;
    for (int number = first; number < first + count; number++) {
      Memory.putLong(view(number), 0);
      Memory.putLong(view(number) + Long.BYTES, 0);
    }
    size = first + count;
    return first;
  }

  private boolean mayGrow() {
    if (staysSmall) {
      return size < SMALL && bytes.get() < SMALL_BYTES;
    }
    MemoryScope memory = workspace.memory();
    return (size < FEW && bytes.get() < FEW_BYTES)
        || (type == PhysicalType.BYTES
            && size < MOST
            && memory.heldBytes() < memory.allowance() / 2);
  }

  /// An index of the values with some hashes, under its own lock. A slot is the upper half of a
  /// hash above a number plus one.
  private final class Shard {
    private Buffer slots = workspace.newBuffer();
    private long lastSlot = -1;
    private int count;

    long slot(long index) {
      return slots.address() + 8 * (index & lastSlot);
    }

    void makeRoom(int more) {
      if (2L * (count + more) <= lastSlot) {
        return;
      }
      Buffer old = slots;
      long oldBytes = 8 * (lastSlot + 1);
      lastSlot = Long.highestOneBit(Math.max(32, 4L * (count + more))) - 1;
      slots = workspace.newBuffer();
      slots.reserveZeroed(8 * (lastSlot + 1));
      for (long at = 0; at < oldBytes; at += Long.BYTES) {
        long entry = Memory.getLong(old.address() + at);
        long index = entry >>> 32;
        while (Math.min(entry & ~TAG, Memory.getLong(slot(index)) & ~TAG) != 0) {
          index++;
        }
        Memory.putLong(slot(index), Memory.getLong(slot(index)) | entry);
      }
      old.release();
    }
  }

  /// One thread's way in. It takes numbers in blocks, so that those of one dictionary lie together.
  final class Writer {
    private final ByteArena strings = new ByteArena(workspace.memory());
    private final int[] ends = new int[SHARDS];
    private long[] hashes = new long[0];
    private int[] byShard = new int[0];
    private int[] candidates = new int[0];
    private int next;
    private int end;

    /// Keeps the JIT from dropping the loads that fetch what is about to be compared.
    @SuppressWarnings("UnusedVariable")
    private long fetched;

    /// [ViewTable#ABSENT] if the value is new and there are too many already.
    int numberOf(long view) {
      long hash = Hashes.ofViewInMemory(view);
      Shard shard = shards[(int) hash & (SHARDS - 1)];
      long before = strings.usedBytes();
      synchronized (shard) {
        shard.makeRoom(1);
        int number = find(shard, view, hash, mayGrow());
        bytes.addAndGet(strings.usedBytes() - before);
        return number;
      }
    }

    /// Numbers a batch of strings, unless there are too many.
    boolean numberAll(BytesVector entries, int[] numbers) {
      boolean mayAdd = mayGrow();
      long before = strings.usedBytes();
      orderByShard(entries);
      int failures = 0;
      // Threads that all began with the first shard would queue behind each other.
      int first = ThreadLocalRandom.current().nextInt(SHARDS);
      for (int turn = 0; turn < SHARDS; turn++) {
        int part = (first + turn) & (SHARDS - 1);
        int from = part == 0 ? 0 : ends[part - 1];
        Shard shard = shards[part];
        if (from < ends[part]) {
          synchronized (shard) {
            shard.makeRoom(ends[part] - from);
            fetchCandidates(shard, from, ends[part]);
            for (int i = from; i < ends[part]; i++) {
              int row = byShard[i];
              numbers[row] = find(shard, entries.view(row), hashes[row], mayAdd);
              failures |= numbers[row];
            }
          }
        }
      }
      bytes.addAndGet(strings.usedBytes() - before);
      return failures >= 0;
    }

    private void orderByShard(BytesVector entries) {
      int count = entries.length();
      if (hashes.length < count) {
        hashes = new long[count];
        byShard = new int[count];
        candidates = new int[count];
      }
      Arrays.fill(ends, 0);
      for (int from = 0; from < count; from += Long.SIZE) {
        int to = Math.min(count, from + Long.SIZE);
        for (int row = from; row < to; row++) {
          fetched += Views.fetch(entries.view(row));
        }
        for (int row = from; row < to; row++) {
          hashes[row] = Hashes.ofViewInMemory(entries.view(row));
          ends[(int) hashes[row] & (SHARDS - 1)]++;
        }
      }
      for (int part = 0, start = 0; part < SHARDS; part++) {
        int rows = ends[part];
        ends[part] = start;
        start += rows;
      }
      for (int row = 0; row < count; row++) {
        byShard[ends[(int) hashes[row] & (SHARDS - 1)]++] = row;
      }
    }

    /// Three loads depend on each other. Made in passes, many are under way at once.
    private void fetchCandidates(Shard shard, int from, int to) {
      if (size < FEW) {
        return;
      }
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += Memory.getLong(shard.slot(hashes[byShard[i]] >>> 32));
      }
      int count = 0;
      for (int i = from; i < to; i++) {
        long hash = hashes[byShard[i]];
        long entry = Memory.getLong(shard.slot(hash >>> 32));
        candidates[count] = (int) entry - 1;
        count += (int) ((((entry ^ hash) >>> 32) - 1 & -(entry & ~TAG)) >>> 63);
      }
      for (int i = 0; i < count; i++) {
        sum += Views.length(view(candidates[i]));
      }
      for (int i = 0; i < count; i++) {
        sum += Views.fetch(view(candidates[i]));
      }
      fetched = sum;
    }

    private int find(Shard shard, long view, long hash, boolean mayAdd) {
      for (long index = hash >>> 32; ; index++) {
        long entry = Memory.getLong(shard.slot(index));
        if (entry == 0) {
          if (!mayAdd) {
            return ViewTable.ABSENT;
          }
          int number = add(view);
          Memory.putLong(shard.slot(index), (hash & TAG) | (number + 1));
          shard.count++;
          return number;
        }
        if (((entry ^ hash) & TAG) == 0 && Views.equal(view, view((int) entry - 1))) {
          return (int) entry - 1;
        }
      }
    }

    private int add(long view) {
      if (next == end) {
        int count = Math.clamp(size / 64, 1, LARGEST_BLOCK);
        next = reserve(count);
        end = next + count;
      }
      Views.copy(view, view(next));
      Views.detach(view(next), strings);
      return next++;
    }
  }
}
