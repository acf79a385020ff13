package dev.sheaf.store.scan;

import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Scans the segments and unflushed rows of some tablets, as of one version, on any number of
/// threads. Large segments are split, so one tablet is enough to keep every core busy.
public final class TableScan implements Source {
  /// Profile counters, beside those of each [PruningStep].
  public static final String ROWS_FROM_METADATA = "rows answered from metadata";

  public static final String ROWS_READ = "rows read";
  public static final String ROWS_REMOVED_BY_FILTERS = "rows removed by filters";
  public static final String BYTES_READ = "bytes read";
  public static final String BYTES_READ_FROM_DISK = "bytes read from disk";

  private static final int SMALLEST_MORSEL = 1 << 16;
  private static final int LARGEST_MORSEL = 1 << 20;
  private static final int MORSELS_WANTED = 64;

  private final SegmentStore store;
  private final ScanRequest request;
  private final Workspace workspace;
  private final Profile profile;
  private final List<Morsel> morsels = new ArrayList<>();
  private final AtomicInteger nextMorsel = new AtomicInteger();
  private final boolean backwards;
  private final long rows;

  /// Rows come in the order of `segments` and then `unflushed`, unless a runtime filter prefers
  /// another.
  public TableScan(
      SegmentStore store,
      List<SegmentInfo> segments,
      List<? extends MemoryRows> unflushed,
      ScanRequest request,
      Workspace workspace,
      Profile profile) {
    this.store = store;
    this.request = request;
    this.workspace = workspace;
    this.profile = profile;
    long total = 0;
    for (SegmentInfo segment : segments) {
      total += segment.rows();
    }
    for (MemoryRows buffer : unflushed) {
      total += buffer.rows();
    }
    this.rows = total;
    int size =
        Integer.highestOneBit(Math.clamp(rows / MORSELS_WANTED, SMALLEST_MORSEL, LARGEST_MORSEL));
    RuntimeFilter leading = leadingFilter(request);
    this.backwards =
        leading != null && leading.preference() == RuntimeFilter.Preference.LARGEST_FIRST;
    for (SegmentInfo segment : leading == null ? segments : ascending(segments, leading)) {
      for (int from = 0; from < segment.rows(); from += size) {
        morsels.add(new Morsel.OfSegment(segment, from, Math.min(segment.rows(), from + size)));
      }
    }
    for (MemoryRows buffer : unflushed) {
      for (int from = 0; from < buffer.rows(); from += size) {
        morsels.add(new Morsel.OfMemory(buffer, from, Math.min(buffer.rows(), from + size)));
      }
    }
    if (backwards) {
      Collections.reverse(morsels);
    }
  }

  @Override
  public int parallelism() {
    return (int) Math.min(morsels.size(), Math.ceilDiv(rows, SMALLEST_MORSEL));
  }

  @Override
  public Reader open() {
    return new ScanReader(this, store, request, workspace, profile);
  }

  int claimMorsel() {
    return nextMorsel.getAndIncrement();
  }

  @Nullable Morsel morsel(int index) {
    return index < morsels.size() ? morsels.get(index) : null;
  }

  boolean readsBackwards() {
    return backwards;
  }

  private static @Nullable RuntimeFilter leadingFilter(ScanRequest request) {
    for (RuntimeFilter filter : request.runtimeFilters()) {
      if (filter.preference() != RuntimeFilter.Preference.NONE
          && request.enabledSteps().contains(PruningStep.RUNTIME_FILTERS)) {
        return filter;
      }
    }
    return null;
  }

  /// By the end of their zone map that the filter prefers.
  private List<SegmentInfo> ascending(List<SegmentInfo> segments, RuntimeFilter filter) {
    List<Map.Entry<Value, SegmentInfo>> keyed = new ArrayList<>();
    for (SegmentInfo segment : segments) {
      ZoneMap zoneMap = store.open(segment).column(filter.columnId()).zoneMap();
      keyed.add(Map.entry(backwards ? zoneMap.max() : zoneMap.min(), segment));
    }
    keyed.sort(Map.Entry.comparingByKey());
    return keyed.stream().map(Map.Entry::getValue).toList();
  }
}
