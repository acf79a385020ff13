package dev.sheaf.exec.scan;

import java.util.Locale;

/// The ways in which a scan avoids work, in the order in which it tries them.
public enum PruningStep {
  PARTITIONS,
  BUCKETS,
  SEGMENT_ZONE_MAPS,
  PREFIX_INDEX,
  KEY_INDEX,
  PAGE_ZONE_MAPS,
  BITMAP_INDEXES,
  BLOOM_FILTERS,
  RUNTIME_FILTERS;

  private final String counterName =
      "rows removed by " + name().toLowerCase(Locale.ROOT).replace('_', ' ');

  /// The name of the profile counter that holds the rows which this step removed.
  public String counterName() {
    return counterName;
  }
}
