package dev.sheaf.store.index;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.Arrays;

/// A page's bloom filter, over [Hashes] of its values. A value sets one bit in each word of one
/// 64-byte block, so a test touches one cache line. About 1 in 150 absent values passes, or fewer.
///
/// @param blocks a power of two
public record BloomFilter(long address, int blocks) {
  private static final int BLOCK_WORDS = 8;
  private static final int BITS_PER_ROW = 12;

  public static BloomFilter parse(Input in) {
    int blocks = in.getInt();
    return new BloomFilter(in.skip(8L * BLOCK_WORDS * blocks), blocks);
  }

  public static void write(FlatVector values, Output out) {
    int needed = Math.ceilDiv(values.length() * BITS_PER_ROW, BLOCK_WORDS * Long.SIZE);
    int blocks = Integer.highestOneBit(2 * needed - 1);
    long[] words = new long[blocks * BLOCK_WORDS];
    for (int row = 0; row < values.length(); row++) {
      long hash = Hashes.ofRow(values, row);
      for (int word = 0; word < BLOCK_WORDS; word++) {
        words[firstWord(hash, blocks) + word] |= bit(hash, word);
      }
    }
    long[] smallest = foldWhileSparse(words);
    out.putInt(smallest.length / BLOCK_WORDS);
    Arrays.stream(smallest).forEach(out::putLong);
  }

  public boolean mayContain(long hash) {
    long block = address + 8L * firstWord(hash, blocks);
    for (int word = 0; word < BLOCK_WORDS; word++) {
      if ((Memory.getLong(block + 8L * word) & bit(hash, word)) == 0) {
        return false;
      }
    }
    return true;
  }

  /// Values repeat, so the filter may be far too large. Laying one half over the other halves it.
  private static long[] foldWhileSparse(long[] words) {
    if (words.length == BLOCK_WORDS) {
      return words;
    }
    long[] folded = new long[words.length / 2];
    Arrays.setAll(folded, word -> words[word] | words[word + folded.length]);
    int bits = folded.length * Long.SIZE;
    return Bits.count(folded, bits) > bits / 2 ? words : foldWhileSparse(folded);
  }

  private static int firstWord(long hash, int blocks) {
    return ((int) (hash >>> 48) & (blocks - 1)) * BLOCK_WORDS;
  }

  private static long bit(long hash, int word) {
    return 1L << (hash >>> (6 * word));
  }
}
