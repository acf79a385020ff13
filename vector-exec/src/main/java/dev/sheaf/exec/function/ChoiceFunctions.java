package dev.sheaf.exec.function;

import com.google.common.base.Ascii;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.text.Text;
import org.jspecify.annotations.Nullable;

/// Functions that pick one of their arguments, or check one.
final class ChoiceFunctions {
  private ChoiceFunctions() {}

  @Scalar(
      name = "elt",
      type = "BIGINT, VARCHAR... -> VARCHAR",
      strict = false,
      doc = "The `nth` of the strings, or NULL if there is none.")
  static @Nullable Text pick(long nth, Invocation call) {
    boolean exists = !call.isNull(0) && nth >= 1 && nth < call.argumentCount();
    return exists && !call.isNull((int) nth) ? call.text((int) nth) : null;
  }

  @Scalar(
      name = "field",
      type = {"DOUBLE, DOUBLE... -> INT", "VARCHAR, VARCHAR... -> INT"},
      strict = false,
      doc = "The place of the first argument among the others. 0 if it is NULL or not there.")
  static long place(Invocation call) {
    for (int i = 1; i < call.argumentCount() && !call.isNull(0); i++) {
      if (!call.isNull(i) && call.compare(0, i) == 0) {
        return i;
      }
    }
    return 0;
  }

  @Scalar(
      name = "field",
      type = {"BIGINT, BIGINT... -> INT", "DATETIME, DATETIME... -> INT"},
      strict = false)
  static long placeOfInteger(Invocation call) {
    long sought = call.integer(0);
    long place = 0;
    // From the last, and without a branch on the values, which would be mispredicted.
    for (int i = call.argumentCount() - 1; i > 0; i--) {
      long difference = call.isNull(i) ? 1 : call.integer(i) - sought;
      place = i ^ ((i ^ place) & ((difference | -difference) >> 63));
    }
    return call.isNull(0) ? 0 : place;
  }

  @Scalar(
      name = "null_or_empty",
      type = "VARCHAR -> BOOLEAN",
      strict = false,
      doc = "Whether the text is NULL or has no characters.")
  static boolean isNullOrEmpty(Text text, Invocation call) {
    return call.isNull(0) || text.length() == 0;
  }

  @Scalar(
      name = "not_null_or_empty",
      type = "VARCHAR -> BOOLEAN",
      strict = false,
      doc = "The opposite of `null_or_empty`.")
  static boolean hasCharacters(Text text, Invocation call) {
    return !isNullOrEmpty(text, call);
  }

  @Scalar(
      name = "xor",
      type = "BOOLEAN, BOOLEAN -> BOOLEAN",
      doc = "Whether just one of the two is true.")
  static boolean exclusiveOr(boolean a, boolean b) {
    return a ^ b;
  }

  @Scalar(
      name = "assert_true",
      type = {"BOOLEAN -> BOOLEAN", "BOOLEAN, VARCHAR -> BOOLEAN"},
      strict = false,
      doc = "True if the condition is. If it is false or NULL, an error with the message.")
  static boolean assertTrue(boolean condition, Invocation call) {
    if (condition && !call.isNull(0)) {
      return true;
    }
    boolean hasMessage = call.argumentCount() > 1 && !call.isNull(1);
    throw new SheafException(
        ErrorCode.INVALID_VALUE,
        "An assertion failed"
            + (hasMessage ? ": " + Ascii.truncate(call.text(1).toString(), 1000, "...") : ""));
  }
}
