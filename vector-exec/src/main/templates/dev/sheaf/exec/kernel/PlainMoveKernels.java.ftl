package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Copies values: to another width, or only some of them. Outputs may be overrun by one register.
public class PlainMoveKernels {
  /// By width: a word with the lowest bit of each lane set.
  private static final long[] LOWEST_BITS = {0, 0x0101010101010101L, 0x0001000100010001L, 0, 0x100000001L, 0, 0, 0, 1};

  PlainMoveKernels() {}

  /// Writes `value + addend` at another width. The sums must fit it. Only equal widths may overlap.
  public final void convert(long from, int fromWidth, int count, long addend, long to, int toWidth) {
    switch (fromWidth * 16 + toWidth) {
<#list widths as f>
  <#list widths as t>
      case 0x${f.bytes}${t.bytes} -> convert${f.Type}sTo${t.Type}s(from, count, addend, to);
  </#list>
</#list>
      default -> throw new IllegalArgumentException("widths " + fromWidth + " and " + toWidth);
    }
  }

  /// Writes `value` `count` times.
  public final void fill(long value, int count, long to, int width) {
    fillWords(inEveryLane(value, width), (int) (((long) count * width + 7) / 8), to);
  }

  /// Writes each of some longs, at `width`, up to the row at which its run ends. The ends are ints.
  public void fillRuns(long values, long ends, int runs, long to, int width) {
    long at = to;
    for (int run = 0; run < runs; run++) {
      long word = inEveryLane(Memory.getLong(values + 8L * run), width);
      long end = to + (long) width * Memory.getInt(ends + 4L * run);
      for (; at < end; at += Long.BYTES) {
        Memory.putLong(at, word);
      }
      at = end;
    }
  }

  /// Value `i` of `to` becomes value `positions[i]` of `from`. The width may also be 16.
  public final void gather(long from, int width, int[] positions, int count, long to) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> gather${w.Type}s(from, positions, count, to);
</#list>
      default -> gatherPairs(from, positions, count, to);
    }
  }

  /// Value `positions[i]` of `to` becomes value `i` of `from`. The width may also be 16.
  public final void scatter(long from, int width, int[] positions, int count, long to) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> scatter${w.Type}s(from, positions, count, to);
</#list>
      default -> scatterPairs(from, positions, count, to);
    }
  }

  /// Whether [#compress] and [#expand] beat going through positions, at all but sparse masks.
  public boolean prefersMasks() {
    return false;
  }

  /// Packs the values whose bit is set. The mask must be trimmed to `count`.
  public final void compress(long from, int width, long[] mask, int count, long to) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> compress${w.Type}s(from, mask, count, to);
</#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }

  /// The reverse of [#compress]: rows whose bit is clear become `filler`.
  public final void expand(long from, int width, long[] mask, int count, long filler, long to) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> expand${w.Type}s(from, mask, count, filler, to);
</#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }

  /// Lists the set bits of a trimmed mask. `positions` needs 16 spare elements.
  public int positions(long[] mask, int count, int[] positions) {
    int found = 0;
    for (int word = 0, words = Bits.words(count); word < words; word++) {
      for (long bits = mask[word]; bits != 0; bits &= bits - 1) {
        positions[found++] = 64 * word + Long.numberOfTrailingZeros(bits);
      }
    }
    return found;
  }

  static long inEveryLane(long value, int width) {
    long lane = -1L >>> (-8 * width);
    return (value & lane) * LOWEST_BITS[width];
  }

  void fillWords(long word, int count, long to) {
    for (int i = 0; i < count; i++) {
      Memory.putLong(to + 8L * i, word);
    }
  }

  private static void gatherPairs(long from, int[] positions, int count, long to) {
    for (int i = 0; i < count; i++) {
      long source = from + 16L * positions[i];
      Memory.putLong(to + 16L * i, Memory.getLong(source));
      Memory.putLong(to + 16L * i + 8, Memory.getLong(source + 8));
    }
  }

  private static void scatterPairs(long from, int[] positions, int count, long to) {
    for (int i = 0; i < count; i++) {
      long target = to + 16L * positions[i];
      Memory.putLong(target, Memory.getLong(from + 16L * i));
      Memory.putLong(target + 8, Memory.getLong(from + 16L * i + 8));
    }
  }
<#list widths as w>

  private static void gather${w.Type}s(long from, int[] positions, int count, long to) {
    for (int i = 0; i < count; i++) {
      Memory.put${w.Type}(to + ${w.bytes}L * i, Memory.get${w.Type}(from + ${w.bytes}L * positions[i]));
    }
  }

  private static void scatter${w.Type}s(long from, int[] positions, int count, long to) {
    for (int i = 0; i < count; i++) {
      Memory.put${w.Type}(to + ${w.bytes}L * positions[i], Memory.get${w.Type}(from + ${w.bytes}L * i));
    }
  }

  void compress${w.Type}s(long from, long[] mask, int count, long to) {
    for (int word = 0, words = Bits.words(count); word < words; word++) {
      for (long bits = mask[word]; bits != 0; bits &= bits - 1, to += ${w.bytes}) {
        long row = 64L * word + Long.numberOfTrailingZeros(bits);
        Memory.put${w.Type}(to, Memory.get${w.Type}(from + ${w.bytes} * row));
      }
    }
  }

  void expand${w.Type}s(long from, long[] mask, int count, long filler, long to) {
    fill(filler, count, to, ${w.bytes});
    for (int word = 0, words = Bits.words(count); word < words; word++) {
      for (long bits = mask[word]; bits != 0; bits &= bits - 1, from += ${w.bytes}) {
        long row = 64L * word + Long.numberOfTrailingZeros(bits);
        Memory.put${w.Type}(to + ${w.bytes} * row, Memory.get${w.Type}(from));
      }
    }
  }
  <#list widths as t>

  void convert${w.Type}sTo${t.Type}s(long from, int count, long addend, long to) {
    for (int i = 0; i < count; i++) {
      long value = Memory.get${w.Type}(from + ${w.bytes}L * i) + addend;
      Memory.put${t.Type}(to + ${t.bytes}L * i, <#if t.bytes != 8>(${t.type}) </#if>value);
    }
  }
  </#list>
</#list>
}
