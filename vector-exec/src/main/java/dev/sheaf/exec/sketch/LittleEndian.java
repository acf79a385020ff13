package dev.sheaf.exec.sketch;

import dev.sheaf.exec.text.TextBuilder;

final class LittleEndian {
  private LittleEndian() {}

  static TextBuilder append(TextBuilder out, long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out.append((int) (value >>> (Byte.SIZE * i)));
    }
    return out;
  }
}
