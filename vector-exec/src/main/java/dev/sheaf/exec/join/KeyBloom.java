package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.stream.LongStream;

/// A bloom filter of keys that are no narrow range of integers. A key's bits lie in one word.
final class KeyBloom implements KeySet {
  private static final int KEYS_PER_WORD = 4;

  /// A key's bits are one of these, which is quicker than shifting each into place.
  private static final int PATTERN_BITS = 10;

  private static final long[] PATTERNS =
      LongStream.rangeClosed(1, 1 << PATTERN_BITS)
          .map(Hashes::ofLong)
          .map(hash -> 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18))
          .toArray();

  private final FlatVector keys;
  private final Kernels kernels;
  private final long words;
  private final long lastWord;

  /// Adds the phase that fills it.
  KeyBloom(FlatVector keys, Phases phases, Workspace workspace) {
    long count = 2 * Long.highestOneBit(keys.length() / KEYS_PER_WORD + 1);
    this.keys = keys;
    this.kernels = workspace.kernels();
    this.words = workspace.newBuffer().reserveZeroed(8 * count);
    this.lastWord = count - 1;
    phases.addForRows(keys.length(), this::addRows);
  }

  @Override
  public Matcher newMatcher(Workspace workspace) {
    RowHashes hasher = new RowHashes(kernels);
    Buffer missing = workspace.newBuffer();
    return (values, mask) -> {
      int rows = values.length();
      long address = missing.reserve(8L * rows);
      findMissingBits(hasher.of(List.of(values), rows), rows, address);
      kernels.match().between(address, Long.BYTES, rows, 0, 0, mask);
    };
  }

  private void addRows(int from, int to) {
    long[] hashes = new RowHashes(kernels).of(List.of(keys.slice(from, to - from)), to - from);
    for (int i = 0; i < to - from; i++) {
      var _ = Memory.getAndOrLong(words + 8 * (hashes[i] & lastWord), bitsOf(hashes[i]));
    }
  }

  private void findMissingBits(long[] hashes, int rows, long to) {
    long first = words;
    long last = lastWord;
    for (int row = 0; row < rows; row++) {
      long hash = hashes[row];
      Memory.putLong(to + 8L * row, bitsOf(hash) & ~Memory.getLong(first + 8 * (hash & last)));
    }
  }

  private static long bitsOf(long hash) {
    return PATTERNS[(int) (hash >>> -PATTERN_BITS)];
  }
}
