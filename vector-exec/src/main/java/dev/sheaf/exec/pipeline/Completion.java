package dev.sheaf.exec.pipeline;

import com.google.common.math.LongMath;

/// How many of some rows have been taken up.
public record Completion(long rows, long total) {
  public static final Completion UNKNOWN = new Completion(0, 0);

  public Completion plus(Completion other) {
    return new Completion(
        LongMath.saturatedAdd(rows, other.rows), LongMath.saturatedAdd(total, other.total));
  }
}
