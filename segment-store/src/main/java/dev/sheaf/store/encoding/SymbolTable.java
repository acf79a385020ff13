package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
  private static final int BUCKET_BITS = 11;

  /// A symbol of three bytes or more is found by a hash of this many, and the longer by one of
  /// more.
  private static final int SHORT_PREFIX = 3;

  private static final int LONG_PREFIX = 5;

  private final List<Symbol> symbols = new ArrayList<>();

  // A match is a length times 256 plus a code. Each kind takes one lookup, so none needs a branch.
  // A pair that is no symbol has the match of its first byte.
  private final char[] matchOfPair = new char[1 << 16];
  private final char[] matchInBucket = new char[2 << BUCKET_BITS];
  private final long[] wordInBucket = new long[2 << BUCKET_BITS];

  private record Symbol(long word, int length) {
    Symbol followedBy(Symbol next) {
      return new Symbol(
          word | next.word << (8 * length), Math.min(MAX_SYMBOL_BYTES, length + next.length));
    }
  }

  /// Takes the best candidates that do not clash with a better one.
  private SymbolTable(List<Symbol> bestFirst) {
    char[] matchOfByte = new char[1 << 8];
    Arrays.fill(matchOfByte, (char) (1 << 8 | ESCAPE));
    for (int i = 0; i < bestFirst.size() && symbols.size() < ESCAPE; i++) {
      Symbol symbol = bestFirst.get(i);
      char match = (char) (symbol.length << 8 | symbols.size());
      if (symbol.length > 1 && symbol.word >>> (8 * symbol.length - 8) == 0) {
        // It would match the zeros that stand for what follows a string.
        continue;
      }
      if (symbol.length < SHORT_PREFIX) {
        (symbol.length == 1 ? matchOfByte : matchOfPair)[(int) symbol.word] = match;
      } else {
        int bucket = bucket(symbol.word, symbol.length < LONG_PREFIX ? SHORT_PREFIX : LONG_PREFIX);
        if (matchInBucket[bucket] != 0) {
          continue;
        }
        matchInBucket[bucket] = match;
        wordInBucket[bucket] = symbol.word;
      }
      symbols.add(symbol);
    }
    for (int pair = 0; pair < matchOfPair.length; pair++) {
      matchOfPair[pair] = (char) Math.max(matchOfPair[pair], matchOfByte[pair & 0xFF]);
    }
  }

  /// Codes the sample again and again, each time keeping the symbols, and the pairs of neighbouring
  /// symbols, that cover most of it.
  static SymbolTable train(BytesVector sample) {
    SymbolTable table = new SymbolTable(List.of());
    for (int round = 1; round <= TRAINING_ROUNDS; round++) {
      Map<Symbol, Integer> gains = new LinkedHashMap<>();
      for (int row = 0; row < sample.length(); row++) {
        table.countGains(sample.view(row), round < TRAINING_ROUNDS, gains);
      }
      table =
          new SymbolTable(
              gains.entrySet().stream()
                  .sorted(Map.Entry.<Symbol, Integer>comparingByValue().reversed())
                  .limit(2 * ESCAPE)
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
    List<Symbol> all = new ArrayList<>(symbols);
    all.addAll(Collections.nCopies(ESCAPE - symbols.size(), new Symbol(0, 0)));
    all.forEach(symbol -> out.putLong(symbol.word));
    all.forEach(symbol -> out.putByte(symbol.length));
  }

  private void countGains(long view, boolean withPairs, Map<Symbol, Integer> gains) {
    Symbol previous = null;
    for (long at = Views.data(view), end = at + Views.length(view); at < end; ) {
      int beyond = Byte.SIZE * (int) Math.max(0, MAX_SYMBOL_BYTES - (end - at));
      int code = longestMatch(Memory.getLong(at) << beyond >>> beyond) & 0xFF;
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

  /// The length of the longest symbol that a word starts with, times 256, plus its code.
  ///
  /// @param word has zeros past the end of its string
  int longestMatch(long word) {
    int longer = Math.max(inBucket(word, SHORT_PREFIX), inBucket(word, LONG_PREFIX));
    return Math.max(matchOfPair[(int) word & 0xFFFF], longer);
  }

  /// The bucket's match, or zero if the word does not start with its symbol.
  private int inBucket(long word, int prefix) {
    int bucket = bucket(word, prefix);
    int match = matchInBucket[bucket];
    long differences = (word ^ wordInBucket[bucket]) << (-8 * (match >>> 8));
    return match & -(Long.numberOfLeadingZeros(differences) >>> 6);
  }

  private static int bucket(long word, int prefix) {
    int hash = (int) (((word << (-8 * prefix)) * 0x9E3779B97F4A7C15L) >>> -BUCKET_BITS);
    return prefix == LONG_PREFIX ? hash + (1 << BUCKET_BITS) : hash;
  }
}
