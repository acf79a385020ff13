package dev.sheaf.exec.json;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.TextBuilder;
import java.math.BigDecimal;
import java.util.Arrays;

/// Decides whether one JSON value contains another, by MySQL's rules. Used by one thread.
public final class JsonContainment {
  /// Two arrays take a comparison for each pair of their elements.
  private static final int MOST_COMPARISONS = 100_000_000;

  private final TextBuilder left = new TextBuilder();
  private final TextBuilder right = new TextBuilder();
  private int comparisons;

  /// A scalar contains an equal one. An object contains another if it has each of its keys, with a
  /// value that contains the other's. An array contains what some element does, and an array of
  /// such.
  public boolean test(JsonValue whole, JsonValue part) {
    comparisons = 0;
    return contains(whole, part);
  }

  private boolean contains(JsonValue whole, JsonValue part) {
    if (++comparisons > MOST_COMPARISONS) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "json_contains may make at most " + MOST_COMPARISONS + " comparisons for a row");
    }
    if (whole.kind() == JsonKind.ARRAY && part.kind() != JsonKind.ARRAY) {
      return someElementContains(whole, part);
    }
    if (whole.kind() != part.kind()) {
      return false;
    }
    return switch (whole.kind()) {
      case NULL, FALSE, TRUE -> true;
      case STRING -> haveOneContent(whole, part);
      case NUMBER -> haveOneContent(whole, part) || areOneNumber();
      case ARRAY, OBJECT -> containsChildren(whole, part);
    };
  }

  private boolean containsChildren(JsonValue whole, JsonValue part) {
    boolean all = true;
    for (int i = 0; i < part.size() && all; i++) {
      if (part.kind() == JsonKind.ARRAY) {
        all = someElementContains(whole, part.child(i));
      } else {
        int index = whole.indexOf(part.appendKey(i, left.clear()).bytes(), left.length());
        all = index >= 0 && contains(whole.child(index), part.child(i));
      }
    }
    return all;
  }

  private boolean someElementContains(JsonValue array, JsonValue part) {
    for (int i = 0; i < array.size(); i++) {
      if (contains(array.child(i), part)) {
        return true;
      }
    }
    return false;
  }

  private boolean haveOneContent(JsonValue one, JsonValue other) {
    one.appendContent(left.clear());
    other.appendContent(right.clear());
    return Arrays.equals(left.bytes(), 0, left.length(), right.bytes(), 0, right.length());
  }

  /// Whether two different texts, such as `1.0` and `1`, spell the same number.
  private boolean areOneNumber() {
    if (isCanonical(left) && isCanonical(right)) {
      return false;
    }
    try {
      return left.length() + right.length() < 1000
          && new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0;
    } catch (NumberFormatException _) {
      return false; // The exponent has ten digits or more.
    }
  }

  /// Whether it has no exponent, no needless zero at its end and no needless sign.
  private static boolean isCanonical(TextBuilder number) {
    byte[] bytes = number.bytes();
    boolean endsInZero = bytes[number.length() - 1] == '0';
    for (int at = 0; at < number.length(); at++) {
      if (bytes[at] > '9' || (bytes[at] < '0' && endsInZero)) {
        return false;
      }
    }
    return true;
  }
}
