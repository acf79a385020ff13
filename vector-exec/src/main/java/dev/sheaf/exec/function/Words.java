package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Works on text eight bytes at a time. The first byte of a word is its lowest.
final class Words {
  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  /// The 1 to 8 bytes at an offset, and zeros above them.
  static long get(Text text, int at, int count) {
    return Memory.getLong(text.address() + at) & (-1L >>> (Long.SIZE - 8 * count));
  }

  /// Appends the first `count` bytes of a word.
  static TextBuilder append(TextBuilder out, long word, int count) {
    int at = out.extend(Long.BYTES);
    LONGS.set(out.bytes(), at, word);
    return out.truncate(at + count);
  }

  /// The high bit of each byte of an ASCII word that is from `least` to `most`.
  static long between(long ascii, char least, char most) {
    return (ascii + (0x80 - least) * ONES) & ~(ascii + (0x7F - most) * ONES) & HIGH_BITS;
  }

  /// The first offset of a byte from `from` up to `to`, or `to`.
  static int find(Text text, int sought, int from, int to) {
    long pattern = (sought & 0xFF) * ONES;
    for (int at = from; at < to; at += Long.BYTES) {
      long differences = Memory.getLong(text.address() + at) ^ pattern;
      long hits = (differences - ONES) & ~differences & HIGH_BITS;
      if (hits != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(hits) / 8);
      }
    }
    return to;
  }

  /// The last offset of a byte from `from` up to `to`, or -1.
  static int findLast(Text text, int sought, int from, int to) {
    int at = to - 1;
    while (at >= from && text.byteAt(at) != (byte) sought) {
      at--;
    }
    return at < from ? -1 : at;
  }

  /// Appends the eight hexadecimal digits of a number, in the case of `ten`.
  static TextBuilder appendHex(TextBuilder out, int number, char ten) {
    return append(out, hexDigits(number, ten), Long.BYTES);
  }

  static long hexDigits(int number, char ten) {
    long spread = Integer.toUnsignedLong(number);
    spread = (spread | spread << 16) & 0x0000FFFF0000FFFFL;
    spread = (spread | spread << 8) & 0x00FF00FF00FF00FFL;
    spread = (spread | spread << 4) & 0x0F * ONES;
    long letters = (spread + 6 * ONES) >>> 4 & ONES;
    return Long.reverseBytes(spread + '0' * ONES + letters * (ten - '0' - 10));
  }
}
