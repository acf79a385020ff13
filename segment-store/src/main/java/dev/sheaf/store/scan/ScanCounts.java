package dev.sheaf.store.scan;

import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.store.segment.ReadCounts;
import java.util.EnumSet;
import java.util.List;

/// What one thread of a scan did and avoided.
final class ScanCounts {
  private static final List<PruningStep> OWN_STEPS =
      List.copyOf(EnumSet.range(PruningStep.SEGMENT_ZONE_MAPS, PruningStep.RUNTIME_FILTERS));

  final ReadCounts bytes;
  private final long[] removed = new long[PruningStep.values().length];
  long deleted;
  long removedByFilters;
  long rowsFromMetadata;
  long rowsRead;
  long rowsPassed;

  /// Those of its morsels that it has seen through to the end.
  long rowsTaken;

  ScanCounts(ReadCounts bytes) {
    this.bytes = bytes;
  }

  void remove(PruningStep step, long rows) {
    removed[step.ordinal()] += rows;
  }

  void addTo(Profile profile) {
    OWN_STEPS.forEach(step -> profile.count(step.counterName(), removed[step.ordinal()]));
    profile.count(TableScan.ROWS_DELETED, deleted);
    profile.count(TableScan.ROWS_FROM_METADATA, rowsFromMetadata);
    profile.count(TableScan.ROWS_READ, rowsRead);
    profile.count(TableScan.ROWS_REMOVED_BY_FILTERS, removedByFilters);
    profile.count(TableScan.ROWS_PASSED, rowsPassed);
    profile.count(TableScan.ROWS_NOT_NEEDED, -rowsTaken);
    profile.count(TableScan.BYTES_READ, bytes.bytes());
    profile.count(TableScan.BYTES_READ_FROM_DISK, bytes.bytesFromDisk());
  }
}
