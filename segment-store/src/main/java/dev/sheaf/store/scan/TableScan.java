package dev.sheaf.store.scan;

import com.google.common.collect.Lists;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.pipeline.Completion;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.HiddenColumns;
import dev.sheaf.exec.scan.PruningStep;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.scan.ScanOutput;
import dev.sheaf.exec.scan.ScanRequest;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.index.ZoneMap;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.ReadCounts;
import dev.sheaf.store.segment.Segment;
import dev.sheaf.store.segment.SegmentStore;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Scans the parts of some tablets, as of one version, on any number of threads. Large segments are
/// split, so one tablet is enough to keep every core busy.
public final class TableScan implements Source {
  /// Profile counters, beside those of each [PruningStep].
  public static final String ROWS_DELETED = "rows removed by delete marks";

  public static final String ROWS_FROM_METADATA = "rows answered from metadata";
  public static final String ROWS_READ = "rows read";
  public static final String ROWS_REMOVED_BY_FILTERS = "rows removed by filters";
  public static final String BYTES_READ = "bytes read";
  public static final String BYTES_READ_FROM_DISK = "bytes read from disk";

  /// The rows that it was given, and never got to, since its query had enough or failed.
  public static final String ROWS_NOT_NEEDED = "rows not needed";

  /// Counters that are not for display begin with this.
  public static final String HIDDEN = ".";

  /// The rounds of a recursion share one profile, and each makes its own scan.
  public static final String SCANS = HIDDEN + "scans";

  public static final String ROWS_PASSED = HIDDEN + "passed";

  /// A scan for no more keys than this is a lookup.
  private static final int MAX_LOOKUP_KEYS = 64;

  private final SegmentStore store;
  private final TabletSchema schema;
  private final ScanRequest request;
  private final Workspace workspace;
  private final Profile profile;
  private final long @Nullable [] keyHashes;
  private final Morsels morsels;
  private final ReadCounts identity = new ReadCounts();
  private final boolean backwards;

  /// Rows come in the order of `ranges`, unless a runtime filter prefers another.
  public TableScan(
      SegmentStore store,
      TabletSchema schema,
      List<PartRange> ranges,
      ScanRequest request,
      Workspace workspace,
      Profile profile) {
    this.store = store;
    this.schema = schema;
    this.request = request;
    this.workspace = workspace;
    this.profile = profile;
    this.keyHashes = keyHashes(schema, request);
    RuntimeFilter leading = leadingFilter(request);
    this.backwards =
        leading != null && leading.preference() == RuntimeFilter.Preference.LARGEST_FIRST;
    this.morsels =
        new Morsels(
            leading == null ? ranges : ascending(ranges, leading), backwards, keyHashes == null);
    profile.count(SCANS, 1);
    // Readers take back what they claim. There may never be any.
    profile.count(ROWS_NOT_NEEDED, morsels.completion().total());
  }

  /// The counter of the rows that the query's own filter on a column was tried on.
  public static String rowsTestedOn(int columnId) {
    return HIDDEN + "tested " + columnId;
  }

  /// Likewise, of those that it removed.
  public static String rowsRemovedOn(int columnId) {
    return HIDDEN + "removed " + columnId;
  }

  /// A scan of the schema's columns, followed by the ids of the rows.
  public static TableScan withRowIds(
      SegmentStore store, TabletSchema schema, List<PartRange> ranges, Workspace workspace) {
    List<ScanOutput> outputs = new ArrayList<>();
    schema.columns().forEach(each -> outputs.add(ScanOutput.values(each.id(), each.type())));
    outputs.add(ScanOutput.values(HiddenColumns.ROW_ID, DataType.BIGINT));
    ScanRequest request = new ScanRequest(outputs, List.of(), List.of(), Set.of());
    return new TableScan(store, schema, ranges, request, workspace, new Profile());
  }

  @Override
  public int parallelism() {
    return morsels.parallelism();
  }

  @Override
  public Completion completion() {
    return morsels.completion();
  }

  @Override
  public Reader open() {
    morsels.addReader();
    return new ScanReader(this, store, schema, request, workspace, profile);
  }

  /// Reads every row on the calling thread.
  public void forEachBatch(Consumer<Batch> consumer) {
    Reader reader = open();
    try {
      for (Pull pull = reader.next(); !(pull instanceof Pull.Finished); pull = reader.next()) {
        if (pull instanceof Pull.Rows(Batch batch, long _)) {
          consumer.accept(batch);
        }
      }
    } finally {
      reader.close();
    }
  }

  Morsels.@Nullable Morsel claimMorsel() {
    return morsels.claim();
  }

  ReadCounts newReadCounts() {
    return identity.sibling();
  }

  boolean readsBackwards() {
    return backwards;
  }

  boolean wantsOneKey() {
    return keyHashes != null && keyHashes.length == 1;
  }

  /// The hashes of the keys that a lookup wants, or null for any other scan.
  long @Nullable [] keyHashes() {
    return keyHashes;
  }

  private static long @Nullable [] keyHashes(TabletSchema schema, ScanRequest request) {
    if (!schema.hasKey() || !request.enabledSteps().contains(PruningStep.KEY_INDEX)) {
      return null;
    }
    return Domain.rowHashes(Lists.transform(schema.key(), request::domainOf), MAX_LOOKUP_KEYS);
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

  /// By the end of their zone map that the filter prefers. Those that have none come last.
  private List<PartRange> ascending(List<PartRange> ranges, RuntimeFilter filter) {
    List<Map.Entry<Value, PartRange>> keyed = new ArrayList<>();
    List<PartRange> unknown = new ArrayList<>();
    for (PartRange range : ranges) {
      Segment segment =
          range.part() instanceof Part.Stored stored ? store.open(stored.segment()) : null;
      if (segment != null && segment.has(filter.columnId())) {
        ZoneMap zoneMap = segment.column(filter.columnId()).zoneMap();
        keyed.add(Map.entry(backwards ? zoneMap.max() : zoneMap.min(), range));
      } else {
        unknown.add(range);
      }
    }
    keyed.sort(Map.Entry.comparingByKey());
    return Stream.concat(keyed.stream().map(Map.Entry::getValue), unknown.stream()).toList();
  }
}
