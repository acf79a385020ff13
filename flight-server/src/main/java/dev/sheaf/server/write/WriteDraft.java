package dev.sheaf.server.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.server.catalog.Epochs;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableChange.Addition;
import dev.sheaf.server.catalog.TableChange.Deletion;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.load.LoadResult;
import dev.sheaf.store.keys.Arrival;
import dev.sheaf.store.keys.KeyResolution;
import dev.sheaf.store.keys.KeyRule;
import dev.sheaf.store.keys.Verdict;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.rowset.RowSets;
import dev.sheaf.store.segment.SegmentStore;
import dev.sheaf.store.statistics.RowSummary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/// Puts together the change that commits one statement, or several small ones. Its maker holds the
/// locks that they need.
final class WriteDraft {
  private final TableState table;
  private final PartNumbers numbers;
  private final RowSets deleted;
  private final List<Added> added = new ArrayList<>();
  private final Map<Long, Integer> statements = new HashMap<>();
  private RowSummary summary = RowSummary.EMPTY;
  private int loads;

  /// A new part, and its number once it has one.
  private static final class Added {
    final LoadResult.NewPart rows;
    final Epochs epochs;
    final int statement;
    int number = -1;

    Added(LoadResult.NewPart rows, Epochs epochs, int statement) {
      this.rows = rows;
      this.epochs = epochs;
      this.statement = statement;
    }

    TabletId tablet() {
      return TabletId.of(rows.tablet());
    }
  }

  /// Only a write that is alone has a removal.
  WriteDraft(TableState table, List<StagedWrite> writes) {
    this.table = table;
    StagedWrite.Removal removal = writes.getFirst().removal();
    this.numbers = removal instanceof StagedWrite.Found found ? found.parts() : new PartNumbers();
    this.deleted = removal instanceof StagedWrite.Found found ? found.rows() : new RowSets();
    for (StagedWrite write : writes) {
      for (long partitionId : write.writtenPartitions()) {
        if (!table.partitions().containsKey(partitionId)) {
          throw new SheafException(
              ErrorCode.CONFLICT,
              "A partition of table %s was dropped meanwhile; the statement had no effect"
                  .formatted(table.table().qualifiedName()));
        }
        statements.merge(partitionId, 1, Integer::sum);
      }
      for (Transaction.Staging load : write.loads()) {
        add(load);
        summary = summary.merge(load.result().summary());
      }
    }
    if (removal instanceof StagedWrite.Everything everything) {
      clear(everything, writes.getFirst().writtenPartitions());
    }
  }

  /// Its rows come after all those so far.
  void add(Transaction.Staging load) {
    int statement = loads++;
    load.result().parts().forEach(part -> added.add(new Added(part, load.epochs(), statement)));
  }

  /// One for each place in which the new rows' keys can meet others. All new parts are numbered
  /// after all old ones, and in the order of their statements.
  List<KeyResolution> resolutions(KeyRule rule, SegmentStore store, Workspace workspace) {
    boolean byBucket =
        table.definition().bucketFollowsKey()
            && added.stream().allMatch(each -> each.epochs.buckets() == table.epochs().buckets());
    Map<TabletId, List<Added>> scopes = new LinkedHashMap<>();
    for (Added each : added) {
      TabletId scope = byBucket ? each.tablet() : each.tablet().strays();
      scopes.computeIfAbsent(scope, _ -> new ArrayList<>()).add(each);
    }
    Map<TabletId, List<PartRange>> old = Maps.toMap(scopes.keySet(), this::liveParts);
    for (Added each : added) {
      each.number =
          numbers.add(new PartNumbers.Place(each.tablet(), Deletion.ADDED, 0, each.rows.part()));
    }
    List<KeyResolution> resolutions = new ArrayList<>();
    scopes.forEach(
        (scope, parts) -> {
          List<Arrival> arrivals =
              parts.stream()
                  .map(
                      each ->
                          new Arrival(
                              each.rows.part(), each.number, each.statement, each.rows.order()))
                  .toList();
          resolutions.add(
              new KeyResolution(
                  store,
                  table.schema(),
                  rule,
                  requireNonNull(old.get(scope)),
                  arrivals,
                  workspace));
        });
    return resolutions;
  }

  /// Returns the rows that are to be merged, in whose ids later ones are greater.
  List<PartRange> accept(Verdict verdict) {
    deleted.addAll(verdict.deleted());
    List<PartRange> merged = new ArrayList<>();
    verdict
        .merged()
        .byNumber()
        .forEach(
            (number, rows) ->
                merged.add(
                    new PartRange(
                        numbers.place(number).part(),
                        number,
                        rows.first(),
                        rows.last() + 1,
                        rows)));
    return merged;
  }

  /// The parts that have any rows left, and their deletions.
  TableChange.Write build() {
    Map<Integer, RoaringBitmap> gone = deleted.byNumber();
    List<Deletion> deletions = new ArrayList<>();
    gone.forEach(
        (number, rows) -> {
          PartNumbers.Place place = numbers.place(number);
          rows.runOptimize();
          if (place.rowsetId() != Deletion.ADDED) {
            deletions.add(new Deletion(place.tablet(), place.rowsetId(), place.position(), rows));
            statements.putIfAbsent(place.tablet().partitionId(), 1);
          }
        });
    List<Addition> additions = new ArrayList<>();
    for (Added each : added) {
      Part part = each.rows.part();
      RoaringBitmap rows = gone.get(each.number);
      if (rows != null && part instanceof Part.Buffered && rows.getCardinality() == part.rows()) {
        continue;
      }
      if (rows != null) {
        deletions.add(new Deletion(each.tablet(), Deletion.ADDED, additions.size(), rows));
      }
      additions.add(new Addition(each.tablet(), each.epochs, part));
    }
    Map<Long, Long> revisions = Maps.filterKeys(numbers.revisions(), statements::containsKey);
    return new TableChange.Write(additions, deletions, statements, revisions, summary);
  }

  private void clear(StagedWrite.Everything removal, Set<Long> written) {
    TableState seen = Objects.requireNonNullElse(removal.seen(), table);
    PartitionLocks.Claim claim = removal.partitions();
    for (PartitionState partition : seen.visiblePartitions().toList()) {
      boolean isCleared =
          claim == null
              ? written.contains(partition.id())
              : claim.all() || claim.partitionIds().contains(partition.id());
      for (TabletId tablet : isCleared ? partition.tabletIds() : List.<TabletId>of()) {
        for (PartRange range : numbers.of(seen, tablet)) {
          deleted.of(range.number()).add(0L, range.part().rows());
        }
      }
    }
  }

  /// Those of a tablet and of its strays, or for the strays, those of the whole partition.
  private List<PartRange> liveParts(TabletId scope) {
    Map<Integer, RoaringBitmap> gone = deleted.byNumber();
    List<PartRange> live = new ArrayList<>();
    for (TabletId tablet :
        scope.isStrays()
            ? table.partition(scope.partitionId()).tabletIds()
            : List.of(scope, scope.strays())) {
      for (PartRange range : numbers.of(table, tablet)) {
        RoaringBitmap rows = gone.get(range.number());
        Part part = rows == null ? range.part() : range.part().without(rows);
        if (part.liveRows() > 0) {
          live.add(PartRange.of(part, range.number()));
        }
      }
    }
    return live;
  }
}
