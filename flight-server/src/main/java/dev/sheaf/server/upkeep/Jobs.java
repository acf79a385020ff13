package dev.sheaf.server.upkeep;

import com.google.common.collect.Iterables;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import dev.sheaf.store.compaction.CompactionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/// Says what there is to flush or compact in a table.
record Jobs(TableState table) {
  /// One for each buffer that has been sealed.
  List<Job> flushes() {
    List<Job> jobs = new ArrayList<>();
    for (TabletId tablet : table.unflushed()) {
      for (Rowset rowset : table.rowsets(tablet)) {
        if (rowset.isBuffered() && rowset.stage() != Rowset.Stage.GROWING) {
          jobs.add(new Job(tablet, List.of(rowset)));
        }
      }
    }
    return jobs;
  }

  /// Whether a buffer can no longer grow, and keeps compaction from the rowsets after it.
  boolean hasStrandedBuffer() {
    for (TabletId tablet : table.unflushed()) {
      List<Rowset> rowsets = table.rowsets(tablet);
      if (tablet.isStrays()
          || stored(tablet).size() < rowsets.size() - 1
          || rowsets.getLast().stage() != Rowset.Stage.GROWING) {
        return true;
      }
    }
    return false;
  }

  /// The compactions of a partition: from the rowset that `firstToMerge` picks in each tablet, or
  /// from an earlier one that no longer fits the table's definition.
  List<Job> compactions(
      PartitionState partition, ToIntFunction<List<CompactionPolicy.Candidate>> firstToMerge) {
    List<Job> jobs = new ArrayList<>();
    for (TabletId tablet : partition.tabletIds()) {
      List<Rowset> rowsets = stored(tablet);
      int first =
          tablet.isStrays()
              ? 0
              : firstToMerge.applyAsInt(rowsets.stream().map(Jobs::candidate).toList());
      int outdated = Iterables.indexOf(rowsets, this::isOutdated);
      first = outdated < 0 ? first : Math.min(first, outdated);
      if (first < rowsets.size()) {
        jobs.add(new Job(tablet, rowsets.subList(first, rowsets.size())));
      }
    }
    return jobs;
  }

  /// The most rowsets that any tablet of the partition has.
  static int mostRowsets(PartitionState partition) {
    return partition.tablets().stream().mapToInt(List::size).max().orElse(0);
  }

  boolean isOutdated(Rowset rowset) {
    return rowset.epoch() != table.epochs().segments();
  }

  /// Those before the tablet's first buffer. Strays are in no order that matters.
  private List<Rowset> stored(TabletId tablet) {
    Stream<Rowset> rowsets = table.rowsets(tablet).stream();
    Predicate<Rowset> isStored = rowset -> !rowset.isBuffered();
    return (tablet.isStrays() ? rowsets.filter(isStored) : rowsets.takeWhile(isStored)).toList();
  }

  private static CompactionPolicy.Candidate candidate(Rowset rowset) {
    return new CompactionPolicy.Candidate(rowset.parts(), rowset.stage() == Rowset.Stage.MERGED);
  }
}
