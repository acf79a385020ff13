package dev.sheaf.exec.join;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.scan.KeySet;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// A bloom filter of keys that are no narrow range of integers. A key's bits lie in one word.
final class KeyBloom implements KeySet {
  private static final int KEYS_PER_WORD = 4;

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
    return (values, mask) ->
        match(hasher.of(List.of(values), values.length()), values.length(), mask);
  }

  private void addRows(int from, int to) {
    long[] hashes = new RowHashes(kernels).of(List.of(keys.slice(from, to - from)), to - from);
    for (int i = 0; i < to - from; i++) {
      var _ = Memory.getAndOrLong(wordOf(hashes[i]), bitsOf(hashes[i]));
    }
  }

  private void match(long[] hashes, int rows, long[] mask) {
    for (int start = 0; start < rows; start += 64) {
      long word = 0;
      for (int i = Math.min(rows, start + 64) - 1; i >= start; i--) {
        long missing = bitsOf(hashes[i]) & ~Memory.getLong(wordOf(hashes[i]));
        word = 2 * word + (~(missing | -missing) >>> 63);
      }
      mask[start >>> 6] = word;
    }
  }

  private long wordOf(long hash) {
    return words + 8 * (hash & lastWord);
  }

  private static long bitsOf(long hash) {
    return 1L << (hash >>> 58) | 1L << (hash >>> 52) | 1L << (hash >>> 46);
  }
}
