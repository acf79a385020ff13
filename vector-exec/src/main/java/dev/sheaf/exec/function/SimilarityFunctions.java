package dev.sheaf.exec.function;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;

/// Functions that tell how alike two strings are.
final class SimilarityFunctions {
  private static final String MEASURE = "VARCHAR, VARCHAR -> INT";

  /// The greatest product of the lengths of two strings whose edit distance is worked out.
  private static final long MOST_STEPS = 100_000_000;

  /// From `A` to `Z`. A vowel (0) parts two equal codes, and `H` and `W` (-) do not.
  private static final String SOUNDEX_CODES = "0123012-02245501262301-202";

  private SimilarityFunctions() {}

  private static final class Table {
    private int[] characters = new int[64];
    private int[] distances = new int[64];
  }

  @Scalar(
      name = "strcmp",
      type = "VARCHAR, VARCHAR -> TINYINT",
      range = {-1, 1},
      doc = "-1, 0 or 1, as `a` is less than, equal to or greater than `b`.")
  @SuppressWarnings("unused") // The parameters' names are for the manual.
  static long compare(Text a, Text b, Invocation call) {
    return Integer.signum(call.compare(0, 1));
  }

  @Scalar(
      name = "levenshtein",
      type = MEASURE,
      doc = "The fewest characters to insert, remove or replace to make `a` into `b`.")
  static long editDistance(Text a, Text b, Invocation call) {
    if ((long) a.length() * b.length() > MOST_STEPS) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "levenshtein takes strings whose lengths have a product of at most " + MOST_STEPS);
    }
    Text shorter = a.length() < b.length() ? a : b;
    Text longer = a.length() < b.length() ? b : a;
    Table table = call.state(Table.class, Table::new);
    if (table.characters.length < shorter.length()) {
      table.characters = new int[shorter.length()];
      table.distances = new int[shorter.length()];
    }
    int[] characters = table.characters;
    int[] distances = table.distances;
    int count = 0;
    for (int at = 0, next; at < shorter.length(); at = next) {
      next = LetterFunctions.after(shorter, at);
      characters[count] = shorter.codePoint(at, next);
      distances[count++] = count;
    }
    int distance = count;
    for (int at = 0, next, read = 0; at < longer.length(); at = next) {
      next = LetterFunctions.after(longer, at);
      int character = longer.codePoint(at, next);
      int diagonal = read++;
      distance = read;
      for (int i = 0; i < count; i++) {
        int above = distances[i];
        int replaced = diagonal + (-(characters[i] ^ character) >>> 31);
        distance = Math.min(distance + 1, Math.min(above + 1, replaced));
        distances[i] = distance;
        diagonal = above;
      }
    }
    return distance;
  }

  @Scalar(
      name = "hamming_distance",
      type = MEASURE,
      doc = "At how many places two strings of the same number of characters differ.")
  static long hammingDistance(Text a, Text b) {
    int differences = 0;
    int inA = 0;
    for (int shared = Math.min(a.length(), b.length()), count; inA < shared; inA += count) {
      count = Math.min(shared - inA, Long.BYTES);
      long wordOfA = Words.get(a, inA, count);
      long wordOfB = Words.get(b, inA, count);
      if (((wordOfA | wordOfB) & Words.HIGH_BITS) != 0) {
        break;
      }
      differences += Long.bitCount(Words.between(wordOfA ^ wordOfB, (char) 1, (char) 0x7F));
    }
    int inB = inA;
    while (inA < a.length() && inB < b.length()) {
      int nextInA = LetterFunctions.after(a, inA);
      int nextInB = LetterFunctions.after(b, inB);
      differences += -(a.codePoint(inA, nextInA) ^ b.codePoint(inB, nextInB)) >>> 31;
      inA = nextInA;
      inB = nextInB;
    }
    if (inA < a.length() || inB < b.length()) {
      throw new SheafException(
          ErrorCode.INVALID_VALUE,
          "hamming_distance takes strings of one length, not of %d and %d characters"
              .formatted(a.characters(), b.characters()));
    }
    return differences;
  }

  @Scalar(
      name = "soundex",
      type = "VARCHAR -> VARCHAR",
      doc =
          "The American Soundex code of the letters from `A` to `Z`, such as `R163`. Empty if there are none.")
  static TextBuilder soundex(Text text, Invocation call) {
    TextBuilder out = call.builder();
    char last = '0';
    for (int at = 0; at < text.length() && out.length() < 4; at++) {
      int letter = text.byteAt(at) & ~0x20;
      char code = letter >= 'A' && letter <= 'Z' ? SOUNDEX_CODES.charAt(letter - 'A') : ' ';
      if (out.length() == 0 ? code != ' ' : code > '0' && code != last) {
        out.append(out.length() == 0 ? letter : code);
      }
      last = code == '-' ? last : code;
    }
    while (out.length() % 4 != 0) {
      out.append('0');
    }
    return out;
  }
}
