package dev.sheaf.exec.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.ArrayDeque;
import java.util.Deque;

/// Refuses the regular expressions that would be too costly to compile.
final class PatternLimits {
  /// The library writes counted repetitions out, so a short pattern can fill the heap.
  private static final int LARGEST = 100_000;

  private static final int DEEPEST = 200;

  private static final Pattern COUNT = Pattern.compile("^\\{(\\d{1,4},)?(\\d{1,4}),?}");

  private PatternLimits() {}

  static void check(String source, String shown) {
    if (isTooLarge(source)) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "The regular expression %s has over %d parts with its repetitions written out, or over %d levels"
              .formatted(shown, LARGEST, DEEPEST));
    }
  }

  private static boolean isTooLarge(String source) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long size = 0;
    long lastItem = 1;
    for (int at = 0; at < source.length() && size <= LARGEST; at++) {
      long item = 1;
      switch (source.charAt(at)) {
        case '\\' -> at = source.startsWith("Q", at + 1) ? endOf(source, "\\E", at) : at + 1;
        case '[' -> at = endOfClass(source, at);
        case '(' -> groupStarts.push(size);
        case ')' -> item = groupStarts.isEmpty() ? 1 : size - groupStarts.pop();
        case '*', '+', '?' -> item = lastItem;
        case '{' -> {
          Matcher count = COUNT.matcher(source.substring(at, Math.min(source.length(), at + 12)));
          if (count.find()) {
            item = lastItem * Math.max(1, Integer.parseInt(count.group(2)));
            size += item;
            at += count.end() - 1;
          }
        }
        default -> {}
      }
      if (groupStarts.size() > DEEPEST) {
        return true;
      }
      lastItem = item;
      size++;
    }
    return size > LARGEST || source.length() > LARGEST;
  }

  private static int endOfClass(String source, int start) {
    int first = start + (source.startsWith("^", start + 1) ? 2 : 1);
    int at = first;
    for (; at < source.length() && (at == first || source.charAt(at) != ']'); at++) {
      if (source.startsWith("[:", at) && source.indexOf(":]", at) >= 0) {
        at = endOf(source, ":]", at);
      } else if (source.charAt(at) == '\\') {
        at++;
      }
    }
    return at;
  }

  /// The position of the last character of the next `closer`, or the end.
  private static int endOf(String source, String closer, int from) {
    int found = source.indexOf(closer, from);
    return found < 0 ? source.length() : found + closer.length() - 1;
  }
}
