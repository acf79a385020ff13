package dev.sheaf.exec.vector;

import static com.google.common.base.Preconditions.checkArgument;

/// What LIMIT and OFFSET keep: `count` rows, after the first `offset`.
public record RowWindow(long offset, long count) {
  public static final RowWindow ALL = new RowWindow(0, Long.MAX_VALUE);

  public RowWindow {
    checkArgument(offset >= 0 && count >= 0);
  }

  /// How many rows must be seen to fill the window.
  public long end() {
    return offset + Math.min(count, Long.MAX_VALUE - offset);
  }
}
