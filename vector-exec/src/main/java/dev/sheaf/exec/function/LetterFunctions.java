package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// Functions that change a string character by character.
final class LetterFunctions {
  private static final String UNARY = "VARCHAR -> VARCHAR";
  private static final String COUNTED = "VARCHAR, BIGINT -> VARCHAR";

  private LetterFunctions() {}

  /// The characters of an argument.
  static final class Characters {
    private final int[] codePoints;
    private final int[] asciiPlaces = new int[128];
    private final Map<Integer, Integer> otherPlaces = new HashMap<>();

    private Characters(int[] codePoints) {
      this.codePoints = codePoints;
      Arrays.fill(asciiPlaces, -1);
      for (int place = codePoints.length - 1; place >= 0; place--) {
        if (codePoints[place] < 128) {
          asciiPlaces[codePoints[place]] = place;
        } else {
          otherPlaces.put(codePoints[place], place);
        }
      }
    }

    static Characters compile(String text) {
      return new Characters(text.codePoints().toArray());
    }

    int indexOf(int codePoint) {
      if (codePoint < 128) {
        return asciiPlaces[codePoint];
      }
      return otherPlaces.isEmpty() ? -1 : otherPlaces.getOrDefault(codePoint, -1);
    }
  }

  @Scalar(
      name = {"lower", "lcase"},
      type = UNARY,
      doc = "Each letter in lower case.")
  static TextBuilder lower(Text text, Invocation call) {
    return changeCase(text, 'A', 'Z', call.builder());
  }

  @Scalar(
      name = {"upper", "ucase"},
      type = UNARY,
      doc = "Each letter in upper case.")
  static TextBuilder upper(Text text, Invocation call) {
    return changeCase(text, 'a', 'z', call.builder());
  }

  @Scalar(
      name = "initcap",
      type = UNARY,
      doc = "Each run of letters and digits with its first in upper case, and the rest in lower.")
  static TextBuilder initialCapitals(Text text, Invocation call) {
    TextBuilder out = call.builder();
    boolean inWord = false;
    for (int at = 0, next; at < text.length(); at = next) {
      next = after(text, at);
      int character = text.codePoint(at, next);
      out.appendCodePoint(
          inWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
      inWord = Character.isLetterOrDigit(character);
    }
    return out;
  }

  @Scalar(name = "reverse", type = UNARY, doc = "The characters in reverse order.")
  static TextBuilder reverse(Text text, Invocation call) {
    TextBuilder out = call.builder();
    for (int end = text.length(), start; end > 0; end = start) {
      int count = Math.min(end, Long.BYTES);
      start = end - count;
      long word = Words.get(text, start, count);
      if ((word & Words.HIGH_BITS) == 0) {
        Words.append(out, Long.reverseBytes(word) >>> (Long.SIZE - 8 * count), count);
      } else {
        start = text.skipBack(end, 1);
        Words.append(out, Words.get(text, start, end - start), end - start);
      }
    }
    return out;
  }

  @Scalar(
      name = "translate",
      type = "VARCHAR, VARCHAR, VARCHAR -> VARCHAR",
      doc =
          "Replaces each character of `from` with the one at its place in `to`, or removes it if there is none.")
  static TextBuilder translate(Text text, Characters from, Characters to, Invocation call) {
    TextBuilder out = call.builder();
    for (int at = 0, next; at < text.length(); at = next) {
      next = after(text, at);
      int character = text.codePoint(at, next);
      int place = from.indexOf(character);
      if (place < to.codePoints.length) {
        out.appendCodePoint(place < 0 ? character : to.codePoints[place]);
      }
    }
    return out;
  }

  @Scalar(
      name = "mask",
      type = {
        UNARY,
        "VARCHAR, VARCHAR -> VARCHAR",
        "VARCHAR, VARCHAR, VARCHAR -> VARCHAR",
        "VARCHAR, VARCHAR, VARCHAR, VARCHAR -> VARCHAR"
      },
      doc =
          "Hides `A` to `Z` as `X`, `a` to `z` as `x` and digits as `n`, or as the first characters of the other arguments.")
  static TextBuilder mask(Text text, Invocation call) {
    if (call.argumentCount() == 1) {
      return mask(text, 0, text.length(), call.builder());
    }
    int upper = maskCharacter(1, 'X', call);
    int lower = maskCharacter(2, 'x', call);
    int digit = maskCharacter(3, 'n', call);
    TextBuilder out = call.builder();
    for (int at = 0; at < text.length(); at++) {
      int hidden = masked(text.byteAt(at), upper, lower, digit);
      if (hidden < 0) {
        out.append(hidden);
      } else {
        out.appendCodePoint(hidden);
      }
    }
    return out;
  }

  @Scalar(
      name = "mask_first_n",
      type = {UNARY, COUNTED},
      doc = "Like `mask`, for so many characters at the start.")
  static TextBuilder maskFirst(Text text, Invocation call) {
    return mask(text, 0, text.skip(0, maskedCount(call)), call.builder());
  }

  @Scalar(
      name = "mask_last_n",
      type = {UNARY, COUNTED},
      doc = "Like `mask`, for so many characters at the end.")
  static TextBuilder maskLast(Text text, Invocation call) {
    int start = Math.max(0, text.skipBack(text.length(), maskedCount(call)));
    return mask(text, start, text.length(), call.builder());
  }

  /// The offset of the character after the one at `at`.
  static int after(Text text, int at) {
    return text.byteAt(at) >= 0 ? at + 1 : text.skip(at, 1);
  }

  private static TextBuilder changeCase(Text text, char first, char last, TextBuilder out) {
    for (int at = 0, next; at < text.length(); at = next) {
      int count = Math.min(text.length() - at, Long.BYTES);
      long word = Words.get(text, at, count);
      int ascii = Math.min(count, Long.numberOfTrailingZeros(word & Words.HIGH_BITS) / 8);
      if (ascii > 0) {
        Words.append(out, word ^ Words.between(word & ~Words.HIGH_BITS, first, last) >>> 2, ascii);
        next = at + ascii;
      } else {
        next = text.skip(at, 1);
        int letter = text.codePoint(at, next);
        out.appendCodePoint(
            first == 'a' ? Character.toUpperCase(letter) : Character.toLowerCase(letter));
      }
    }
    return out;
  }

  private static TextBuilder mask(Text text, int from, int to, TextBuilder out) {
    byte[] bytes = out.append(text).bytes();
    for (int at = from; at < to; at++) {
      bytes[at] = (byte) masked(bytes[at], 'X', 'x', 'n');
    }
    return out;
  }

  private static int masked(byte character, int upper, int lower, int digit) {
    if (character >= 'a' && character <= 'z') {
      return lower;
    }
    if (character >= 'A' && character <= 'Z') {
      return upper;
    }
    return character >= '0' && character <= '9' ? digit : character;
  }

  private static int maskCharacter(int argument, char usual, Invocation call) {
    if (argument >= call.argumentCount() || call.text(argument).length() == 0) {
      return usual;
    }
    Text given = call.text(argument);
    return given.codePoint(0, after(given, 0));
  }

  /// A negative count is an error, since hiding nothing may show a secret.
  private static long maskedCount(Invocation call) {
    long count = call.argumentCount() > 1 ? call.integer(1) : Long.MAX_VALUE;
    return count < 0 ? call.fail() : count;
  }
}
