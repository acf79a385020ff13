package dev.sheaf.server.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.routing.TabletSelection;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.server.query.Snapshot;
import dev.sheaf.store.rowset.Part;
import dev.sheaf.store.rowset.PartRange;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/// The rows that a write is about to add to a table and take from it, in a form that plans can
/// read.
final class ChangedRows implements Snapshot {
  private final TableState table;
  private final ListMultimap<Long, PartRange> added = ArrayListMultimap.create();
  private final ListMultimap<Long, PartRange> removed = ArrayListMultimap.create();
  private final Map<Place, RoaringBitmap> gone = new HashMap<>();

  /// Each is read as a table of its own, whose id no real one has.
  enum Kind {
    ADDED,
    REMOVED,
    /// All that the partition will have.
    AFTER
  }

  private record Place(TabletId tablet, long rowsetId, int position) {}

  /// @param table as it is before the write
  ChangedRows(TableState table, TableChange.Write change) {
    this.table = table;
    for (TableChange.Deletion deletion : change.deletions()) {
      gone.put(
          new Place(deletion.tablet(), deletion.rowsetId(), deletion.position()), deletion.rows());
      if (deletion.rowsetId() != TableChange.Deletion.ADDED) {
        Part part = partOf(deletion);
        RoaringBitmap rows = RoaringBitmap.andNot(deletion.rows(), part.marks().asBitmap());
        if (!rows.isEmpty()) {
          removed.put(
              deletion.tablet().partitionId(),
              new PartRange(part, 0, rows.first(), rows.last() + 1, rows));
        }
      }
    }
    for (int position = 0; position < change.additions().size(); position++) {
      TableChange.Addition addition = change.additions().get(position);
      added.put(
          addition.tablet().partitionId(),
          left(
              addition.part(), new Place(addition.tablet(), TableChange.Deletion.ADDED, position)));
    }
  }

  List<PartRange> of(Kind kind, long partitionId) {
    return switch (kind) {
      case ADDED -> added.get(partitionId);
      case REMOVED -> removed.get(partitionId);
      case AFTER -> {
        List<PartRange> rows = new ArrayList<>(added.get(partitionId));
        for (TabletId tablet : table.partition(partitionId).tabletIds()) {
          for (Rowset rowset : table.rowsets(tablet)) {
            for (int position = 0; position < rowset.parts().size(); position++) {
              rows.add(
                  left(rowset.parts().get(position), new Place(tablet, rowset.id(), position)));
            }
          }
        }
        yield rows;
      }
    };
  }

  long addedTo(long partitionId) {
    return added.get(partitionId).stream().mapToLong(range -> range.part().liveRows()).sum();
  }

  long removedFrom(long partitionId) {
    return removed.get(partitionId).stream()
        .mapToLong(range -> requireNonNull(range.only()).getLongCardinality())
        .sum();
  }

  /// Turns a scan of the table into one of these rows.
  UnaryOperator<Plan.Scan> source(Kind kind, long partitionId) {
    Partitions one = new Partitions(List.of(table.partition(partitionId).partition()));
    Table rows = new Table(-1L - kind.ordinal(), table.table().database(), table.definition(), one);
    return scan -> scan.of(rows, one.list());
  }

  @Override
  public TabletSchema schema(Table rows) {
    return table.schema();
  }

  @Override
  public List<PartRange> parts(Table rows, TabletSelection tablets, boolean numbered) {
    Kind kind = Kind.values()[Math.toIntExact(-1 - rows.id())];
    return tablets.partitions().stream()
        .flatMap(each -> of(kind, each.id()).stream())
        .filter(range -> range.part().liveRows() > 0)
        .toList();
  }

  @Override
  public List<Located> located(Table rows, TabletSelection tablets) {
    throw new UnsupportedOperationException("Only the node that writes them reads a write's rows");
  }

  private Part partOf(TableChange.Deletion deletion) {
    PartitionState partition = table.partitions().get(deletion.tablet().partitionId());
    return Stream.ofNullable(partition)
        .filter(each -> deletion.tablet().bucket() < each.partition().buckets())
        .flatMap(each -> each.rowsets(deletion.tablet().bucket()).stream())
        .filter(
            each -> each.id() == deletion.rowsetId() && deletion.position() < each.parts().size())
        .findFirst()
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.CONFLICT,
                    "A partition of table %s changed meanwhile; the statement had no effect"
                        .formatted(table.table().qualifiedName())))
        .parts()
        .get(deletion.position());
  }

  private PartRange left(Part part, Place place) {
    RoaringBitmap rows = gone.get(place);
    return PartRange.of(rows == null ? part : part.without(rows), 0);
  }
}
