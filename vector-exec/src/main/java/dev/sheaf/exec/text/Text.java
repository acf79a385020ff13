package dev.sheaf.exec.text;

import com.google.common.base.Utf8;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.Element;
import dev.sheaf.exec.vector.Views;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/// A movable window on a string's off-heap bytes. Offsets count bytes unless they say otherwise.
public final class Text {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private long address;
  private int length;

  /// Moves to the string of a [Views] view.
  public Text at(long view) {
    return at(Views.data(view), Views.length(view));
  }

  /// Moves to any bytes, past whose end it must be safe to read 8 more.
  public Text at(long address, int length) {
    this.address = address;
    this.length = length;
    return this;
  }

  /// Moves to the string in an element of a nested value.
  public Text at(Element element) {
    return at(element.bytesAddress(), element.bytesLength());
  }

  public long address() {
    return address;
  }

  public int length() {
    return length;
  }

  public byte byteAt(int offset) {
    return Memory.getByte(address + offset);
  }

  /// Narrows this window.
  public Text keep(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    address += from;
    length = to - from;
    return this;
  }

  public boolean hasAt(int offset, Text part) {
    return offset >= 0
        && part.length <= length - offset
        && Views.compareBytes(address + offset, part.address, part.length) == 0;
  }

  /// The first offset, no less than `from`, of the first `partLength` bytes of `part`, or -1.
  public int indexOf(byte[] part, int partLength, int from, Kernels kernels) {
    int found = kernels.search().indexOf(address + from, length - from, part, partLength);
    return found < 0 ? -1 : from + found;
  }

  public boolean isAscii() {
    long seen = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      seen |= word(at, length);
    }
    return (seen & HIGH_BITS) == 0;
  }

  public boolean isUtf8() {
    return isAscii() || Utf8.isWellFormed(toArray());
  }

  public int characters() {
    return charactersBefore(length);
  }

  public int charactersBefore(int offset) {
    int continuations = 0;
    for (int at = 0; at < offset; at += Long.BYTES) {
      long word = word(at, offset);
      continuations += Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    return offset - continuations;
  }

  /// The offset so many characters after `from`, or the length if there are fewer.
  public int skip(int from, long characters) {
    int at = from;
    for (long left = characters; left > 0 && at < length; ) {
      int run = (int) Math.min(left, Math.min(length - at, Long.BYTES));
      if ((word(at, at + run) & HIGH_BITS) == 0) {
        at += run;
        left -= run;
      } else {
        do {
          at++;
        } while (at < length && isContinuation(at));
        left--;
      }
    }
    return at;
  }

  /// The offset so many characters before `from`, or -1 if there are fewer.
  public int skipBack(int from, long characters) {
    int at = from;
    for (long left = characters; left > 0 && at >= 0; ) {
      int run = (int) Math.min(left, Math.min(at, Long.BYTES));
      if (run > 0 && (word(at - run, at) & HIGH_BITS) == 0) {
        at -= run;
        left -= run;
      } else {
        do {
          at--;
        } while (at > 0 && isContinuation(at));
        left--;
      }
    }
    return at;
  }

  /// The character whose bytes run from `from` up to `to`.
  public int codePoint(int from, int to) {
    int codePoint = byteAt(from) & (to - from == 1 ? 0x7F : 0x7F >> (to - from));
    for (int at = from + 1; at < to; at++) {
      codePoint = codePoint << 6 | (byteAt(at) & 0x3F);
    }
    return codePoint;
  }

  public byte[] toArray() {
    return Memory.toArray(address, length);
  }

  @Override
  public String toString() {
    return new String(toArray(), StandardCharsets.UTF_8);
  }

  private boolean isContinuation(int offset) {
    return (byteAt(offset) & 0xC0) == 0x80;
  }

  /// Eight bytes, with zeros for those from `end` on.
  private long word(int at, int end) {
    long word = Memory.getLong(address + at);
    return end - at >= Long.BYTES ? word : word & ((1L << (8 * (end - at))) - 1);
  }
}
