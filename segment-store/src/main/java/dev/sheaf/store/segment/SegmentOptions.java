package dev.sheaf.store.segment;

import static com.google.common.base.Preconditions.checkArgument;

/// How segments are written. Readers need not know.
///
/// @param maxPageRows pages are otherwise cut by size; tests make them tiny
public record SegmentOptions(int maxPageRows) {
  public static final SegmentOptions DEFAULT = new SegmentOptions(32_768);

  public SegmentOptions {
    checkArgument(maxPageRows >= 1 && maxPageRows <= 65_536);
  }
}
