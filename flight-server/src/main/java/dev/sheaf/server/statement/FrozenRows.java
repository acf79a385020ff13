package dev.sheaf.server.statement;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.server.query.Snapshot;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the scans of one plan read, without the rest of their version of the catalog.
final class FrozenRows implements Snapshot {
  private static final int BYTES_PER_PART = 128;

  private final Map<Version, TabletSchema> schemas;
  private final Map<Scanned, List<PartRange>> parts;

  private record Version(long tableId, @Nullable Instant asOf) {
    Version(Table table) {
      this(table.id(), table.asOf());
    }
  }

  private record Scanned(Version table, TabletSelection tablets) {}

  private FrozenRows(Map<Version, TabletSchema> schemas, Map<Scanned, List<PartRange>> parts) {
    this.schemas = schemas;
    this.parts = parts;
  }

  static FrozenRows of(List<Plan.Scan> scans, Snapshot snapshot) {
    FrozenRows rows = new FrozenRows(new HashMap<>(), new HashMap<>());
    for (Plan.Scan scan : scans) {
      Version table = new Version(scan.table());
      rows.schemas.put(table, snapshot.schema(scan.table()));
      rows.parts.put(
          new Scanned(table, scan.tablets()), snapshot.parts(scan.table(), scan.tablets(), false));
    }
    return rows;
  }

  /// Deals the parts of the only scan into runs of about as many rows each. There is at least one.
  List<FrozenRows> split(int most) {
    Map.Entry<Scanned, List<PartRange>> scan =
        requireNonNull(Iterables.getOnlyElement(parts.entrySet()));
    long total = scan.getValue().stream().mapToLong(range -> range.part().rows()).sum();
    Map<Long, List<PartRange>> runs = new TreeMap<>();
    long before = 0;
    for (PartRange range : scan.getValue()) {
      long middle = before + range.part().rows() / 2;
      runs.computeIfAbsent(middle * most / (total + 1), _ -> new ArrayList<>()).add(range);
      before += range.part().rows();
    }
    return runs.isEmpty()
        ? List.of(this)
        : runs.values().stream()
            .map(run -> new FrozenRows(schemas, Map.of(scan.getKey(), run)))
            .toList();
  }

  List<SegmentId> segments() {
    return parts.values().stream()
        .flatMap(List::stream)
        .flatMap(
            range ->
                range.part() instanceof Part.Stored stored
                    ? Stream.of(stored.segment().id())
                    : Stream.empty())
        .toList();
  }

  /// About the heap that it keeps from being freed.
  long heldBytes() {
    return parts.values().stream()
        .flatMap(List::stream)
        .mapToLong(
            range ->
                BYTES_PER_PART
                    + (range.part() instanceof Part.Buffered unflushed
                        ? unflushed.buffer().heldBytes()
                        : 0))
        .sum();
  }

  @Override
  public TabletSchema schema(Table table) {
    return requireNonNull(schemas.get(new Version(table)));
  }

  @Override
  public List<PartRange> parts(Table table, TabletSelection tablets, boolean numbered) {
    checkArgument(!numbered, "Only a write reads the ids of rows");
    return requireNonNull(parts.get(new Scanned(new Version(table), tablets)));
  }
}
