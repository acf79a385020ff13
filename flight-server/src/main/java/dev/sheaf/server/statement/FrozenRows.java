package dev.sheaf.server.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.server.query.Snapshot;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.schema.TabletSchema;
import dev.sheaf.store.segment.SegmentId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the scans of one plan read, without the rest of their version of the catalog.
final class FrozenRows implements Snapshot {
  private static final int BYTES_PER_PART = 128;

  private final Map<Version, TabletSchema> schemas;
  private final Map<Scanned, List<Located>> parts;

  private record Version(long tableId, @Nullable Instant asOf) {
    Version(Table table) {
      this(table.id(), table.asOf());
    }
  }

  /// Whoever reads them, the parts are the same.
  private record Scanned(Version table, TabletSelection tablets) {
    Scanned(Table table, TabletSelection tablets) {
      this(new Version(table), new TabletSelection(tablets.partitions(), tablets.bucketHashes()));
    }
  }

  /// @param home the node that is best placed to read it, if any is
  record Piece(FrozenRows rows, @Nullable UUID home) {}

  private FrozenRows(Map<Version, TabletSchema> schemas, Map<Scanned, List<Located>> parts) {
    this.schemas = schemas;
    this.parts = parts;
  }

  static FrozenRows of(List<Plan.Scan> scans, Snapshot snapshot) {
    FrozenRows rows = new FrozenRows(new HashMap<>(), new HashMap<>());
    for (Plan.Scan scan : scans) {
      rows.schemas.put(new Version(scan.table()), snapshot.schema(scan.table()));
      rows.parts.put(
          new Scanned(scan.table(), scan.tablets()),
          snapshot.located(scan.table(), scan.tablets()));
    }
    return rows;
  }

  /// Deals the parts of the only scan into runs of about as many rows each. There is at least one.
  List<Piece> split(int most, Predicate<UUID> isUp) {
    Map.Entry<Scanned, List<Located>> scan =
        requireNonNull(Iterables.getOnlyElement(parts.entrySet()));
    long total = scan.getValue().stream().mapToLong(each -> each.part().rows()).sum();
    Map<Long, List<Map.Entry<Optional<UUID>, Located>>> runs = new TreeMap<>();
    long before = 0;
    for (Map.Entry<Optional<UUID>, Located> each : byHome(scan.getValue(), isUp).entries()) {
      int rows = each.getValue().part().rows();
      runs.computeIfAbsent((before + rows / 2) * most / (total + 1), _ -> new ArrayList<>())
          .add(each);
      before += rows;
    }
    return runs.isEmpty()
        ? List.of(new Piece(this, null))
        : runs.values().stream()
            .map(
                run ->
                    new Piece(
                        new FrozenRows(
                            schemas,
                            Map.of(scan.getKey(), run.stream().map(Map.Entry::getValue).toList())),
                        run.get(run.size() / 2).getKey().orElse(null)))
            .toList();
  }

  List<SegmentId> segments() {
    return allParts()
        .flatMap(
            part ->
                part instanceof Part.Stored stored
                    ? Stream.of(stored.segment().id())
                    : Stream.empty())
        .toList();
  }

  /// About the heap that it keeps from being freed.
  long heldBytes() {
    return allParts()
        .mapToLong(
            part ->
                BYTES_PER_PART
                    + (part instanceof Part.Buffered unflushed
                        ? unflushed.buffer().heldBytes()
                        : 0))
        .sum();
  }

  @Override
  public TabletSchema schema(Table table) {
    return requireNonNull(schemas.get(new Version(table)));
  }

  @Override
  public List<Located> located(Table table, TabletSelection tablets) {
    return requireNonNull(parts.get(new Scanned(table, tablets)));
  }

  private Stream<Part> allParts() {
    return parts.values().stream().flatMap(List::stream).map(Located::part);
  }

  /// Gives each part to the holder that has the fewest rows so far.
  private static ListMultimap<Optional<UUID>, Located> byHome(
      List<Located> parts, Predicate<UUID> isUp) {
    Map<UUID, Long> loads = new HashMap<>();
    ListMultimap<Optional<UUID>, Located> byHome = ArrayListMultimap.create();
    for (Located each : parts) {
      Optional<UUID> home =
          each.holders().stream()
              .filter(isUp)
              .min(Comparator.comparingLong(node -> loads.getOrDefault(node, 0L)));
      home.ifPresent(node -> loads.merge(node, (long) each.part().rows(), Long::sum));
      byHome.put(home, each);
    }
    return byHome;
  }
}
