package dev.sheaf.perf.weblog;

import dev.sheaf.exec.memory.Memory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// A growing run of UTF-8, which holds one column's strings end to end.
final class Text {
  private byte[] bytes = new byte[64];
  private int length;

  static byte[][] encode(String... strings) {
    return Arrays.stream(strings)
        .map(string -> string.getBytes(StandardCharsets.UTF_8))
        .toArray(byte[][]::new);
  }

  Text add(byte[] piece) {
    int start = extend(piece.length);
    System.arraycopy(piece, 0, bytes, start, piece.length);
    return this;
  }

  Text ascii(char character) {
    int start = extend(1);
    bytes[start] = (byte) character;
    return this;
  }

  Text ascii(String constant) {
    int start = extend(constant.length());
    for (int i = 0; i < constant.length(); i++) {
      bytes[start + i] = (byte) constant.charAt(i);
    }
    return this;
  }

  Text decimal(long natural) {
    if (natural >= 10) {
      decimal(natural / 10);
    }
    return ascii((char) ('0' + natural % 10));
  }

  Text hex(long bits, int digits) {
    for (int i = 0; i < digits; i++) {
      ascii(Character.forDigit((int) (bits >>> (4 * i)) & 15, 16));
    }
    return this;
  }

  int length() {
    return length;
  }

  /// Copies the bytes to `address`, and starts again.
  void moveTo(long address) {
    Memory.copy(bytes, 0, address, length);
    length = 0;
  }

  /// Makes room for `count` more bytes, and returns where they start.
  private int extend(int count) {
    int start = length;
    length += count;
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    return start;
  }
}
