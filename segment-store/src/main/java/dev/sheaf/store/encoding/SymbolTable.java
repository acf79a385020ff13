package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Up to 255 strings of 1 to 8 bytes, each written as one byte, after Boncz, Neumann and Leis's
/// FSST. Code 255 is followed by a literal byte. Each string is coded alone, so one can be decoded
/// without the others.
final class SymbolTable {
  static final int MAX_SYMBOL_BYTES = Long.BYTES;

  private static final int ESCAPE = 255;
  private static final int TRAINING_ROUNDS = 5;
  private static final int BUCKET_BITS = 12;

  /// Longest first, so that the first match is the best.
  private final List<Symbol> symbols;

  private final long[] words;
  private final int[] lengths;
  private final int[] codeOfByte = new int[256];

  /// Chains of the symbols of two bytes or more, by a hash of their first two.
  private final int[] firstInBucket = new int[1 << BUCKET_BITS];

  private final int[] nextInBucket;

  private record Symbol(long word, int length) {
    Symbol followedBy(Symbol next) {
      return new Symbol(
          word | next.word << (8 * length), Math.min(MAX_SYMBOL_BYTES, length + next.length));
    }
  }

  private SymbolTable(List<Symbol> unordered) {
    symbols =
        unordered.stream().sorted(Comparator.comparingInt(Symbol::length).reversed()).toList();
    words = symbols.stream().mapToLong(Symbol::word).toArray();
    lengths = symbols.stream().mapToInt(Symbol::length).toArray();
    nextInBucket = new int[words.length];
    Arrays.fill(codeOfByte, ESCAPE);
    Arrays.fill(firstInBucket, ESCAPE);
    for (int code = words.length - 1; code >= 0; code--) {
      if (lengths[code] == 1) {
        codeOfByte[(int) words[code]] = code;
      } else {
        nextInBucket[code] = firstInBucket[bucket(words[code])];
        firstInBucket[bucket(words[code])] = code;
      }
    }
  }

  /// Codes the sample again and again, each time keeping the symbols, and the pairs of neighbouring
  /// symbols, that cover most of it.
  static SymbolTable train(long[] sampleViews) {
    SymbolTable table = new SymbolTable(List.of());
    for (int round = 1; round <= TRAINING_ROUNDS; round++) {
      Map<Symbol, Integer> gains = new LinkedHashMap<>();
      for (long view : sampleViews) {
        table.countGains(view, round < TRAINING_ROUNDS, gains);
      }
      table =
          new SymbolTable(
              gains.entrySet().stream()
                  .sorted(Map.Entry.<Symbol, Integer>comparingByValue().reversed())
                  .limit(ESCAPE)
                  .map(Map.Entry::getKey)
                  .toList());
    }
    return table;
  }

  /// Passes over a table that [#write] wrote, and returns the address that [#decode] takes.
  static long parse(Input in) {
    return in.skip(ESCAPE * (Long.BYTES + 1));
  }

  /// Returns the decoded length. `to` needs room for [#MAX_SYMBOL_BYTES] for each coded byte.
  static int decode(long table, long from, long end, long to) {
    long next = to;
    for (long at = from; at < end; ) {
      int code = Memory.getByte(at++) & 0xFF;
      if (code == ESCAPE) {
        Memory.putByte(next++, Memory.getByte(at++));
      } else {
        next += expand(table, code, next);
      }
    }
    return (int) (next - to);
  }

  /// Decodes many strings as one, since the end of each would be mispredicted. For each coded byte,
  /// and for the end, `offsets` gets an int: how much had been decoded before it.
  static int decodeRun(long table, long from, int bytes, long to, long offsets) {
    int length = 0;
    int at = 0;
    while (at < bytes) {
      long codes = Memory.getLong(from + at);
      long escapes = (~codes - 0x0101010101010101L) & codes & 0x8080808080808080L;
      if (escapes == 0 && bytes - at >= Long.BYTES) {
        for (int i = 0; i < Long.BYTES; i++) {
          Memory.putInt(offsets + 4L * at + 4L * i, length);
          length += expand(table, (int) (codes >>> (8 * i)) & 0xFF, to + length);
        }
        at += Long.BYTES;
        continue;
      }
      Memory.putInt(offsets + 4L * at++, length);
      if ((codes & 0xFF) == ESCAPE) {
        Memory.putByte(to + length++, Memory.getByte(from + at++));
      } else {
        length += expand(table, (int) codes & 0xFF, to + length);
      }
    }
    Memory.putInt(offsets + 4L * bytes, length);
    return length;
  }

  /// Writes a whole word, and returns how much of it is the symbol.
  private static int expand(long table, int code, long to) {
    Memory.putLong(to, Memory.getLong(table + 8L * code));
    return Memory.getByte(table + ESCAPE * Long.BYTES + code);
  }

  void write(Output out) {
    Arrays.stream(Arrays.copyOf(words, ESCAPE)).forEach(out::putLong);
    Arrays.stream(Arrays.copyOf(lengths, ESCAPE)).forEach(out::putByte);
  }

  void encode(long view, Output out) {
    int length = Views.length(view);
    int start = out.size();
    long to = out.append(2 * length);
    long next = to;
    for (long at = Views.data(view), end = at + length; at < end; ) {
      int code = longestMatch(at, end);
      Memory.putByte(next++, (byte) code);
      if (code == ESCAPE) {
        Memory.putByte(next++, Memory.getByte(at++));
      } else {
        at += lengths[code];
      }
    }
    out.truncate(start + (int) (next - to));
  }

  private void countGains(long view, boolean withPairs, Map<Symbol, Integer> gains) {
    Symbol previous = null;
    for (long at = Views.data(view), end = at + Views.length(view); at < end; ) {
      int code = longestMatch(at, end);
      Symbol firstByte = new Symbol(Memory.getByte(at) & 0xFF, 1);
      Symbol symbol = code == ESCAPE ? firstByte : symbols.get(code);
      // A single byte that is left out costs two, so it gains more than its length.
      gains.merge(symbol, symbol.length == 1 ? 4 : symbol.length, Integer::sum);
      if (withPairs && previous != null && previous.length < MAX_SYMBOL_BYTES) {
        Symbol pair = previous.followedBy(symbol);
        gains.merge(pair, pair.length, Integer::sum);
      }
      previous = symbol;
      at += symbol.length;
    }
  }

  private int longestMatch(long at, long end) {
    long word = Memory.getLong(at);
    for (int code = firstInBucket[bucket(word)]; code != ESCAPE; code = nextInBucket[code]) {
      if (lengths[code] <= end - at && (word ^ words[code]) << (64 - 8 * lengths[code]) == 0) {
        return code;
      }
    }
    return codeOfByte[(int) word & 0xFF];
  }

  private static int bucket(long word) {
    return (((int) word & 0xFFFF) * 0x9E3779B1) >>> (Integer.SIZE - BUCKET_BITS);
  }
}
