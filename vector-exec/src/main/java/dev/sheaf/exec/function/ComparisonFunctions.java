package dev.sheaf.exec.function;

import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.value.Int128;

final class ComparisonFunctions {
  private static final String SAME = "T... -> T";

  private ComparisonFunctions() {}

  @Scalar(
      name = "greatest",
      type = SAME,
      compares = true,
      doc = "The greatest argument, or NULL if any is NULL.")
  static long greatestInteger(Invocation call) {
    long greatest = call.integer(0);
    for (int i = 1; i < call.argumentCount(); i++) {
      greatest = Math.max(greatest, call.integer(i));
    }
    return greatest;
  }

  @Scalar(name = "greatest", type = SAME, compares = true)
  static Int128 greatestWide(Invocation call) {
    return call.wide(extreme(call, 1));
  }

  @Scalar(name = "greatest", type = SAME, compares = true)
  static double greatestReal(Invocation call) {
    return call.real(extreme(call, 1));
  }

  @Scalar(name = "greatest", type = SAME, compares = true)
  static Text greatestText(Invocation call) {
    return call.text(extreme(call, 1));
  }

  @Scalar(
      name = "least",
      type = SAME,
      compares = true,
      doc = "The least argument, or NULL if any is NULL.")
  static long leastInteger(Invocation call) {
    long least = call.integer(0);
    for (int i = 1; i < call.argumentCount(); i++) {
      least = Math.min(least, call.integer(i));
    }
    return least;
  }

  @Scalar(name = "least", type = SAME, compares = true)
  static Int128 leastWide(Invocation call) {
    return call.wide(extreme(call, -1));
  }

  @Scalar(name = "least", type = SAME, compares = true)
  static double leastReal(Invocation call) {
    return call.real(extreme(call, -1));
  }

  @Scalar(name = "least", type = SAME, compares = true)
  static Text leastText(Invocation call) {
    return call.text(extreme(call, -1));
  }

  private static int extreme(Invocation call, int direction) {
    int best = 0;
    for (int i = 1; i < call.argumentCount(); i++) {
      best = direction * call.compare(i, best) > 0 ? i : best;
    }
    return best;
  }
}
