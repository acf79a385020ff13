package dev.sheaf.server.upkeep;

import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionSchedule;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.TableChange;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.write.Committer;
import java.time.InstantSource;
import java.util.List;

/// Does what falls due by the clock alone.
public record Timetable(Committer committer, InstantSource clock) {
  /// Adds and drops the partitions that the table's rules now call for.
  public void follow(long tableId) {
    TableState table = Committer.present(committer.catalog(), tableId);
    PartitionSchedule schedule = new PartitionSchedule(table.definition(), clock.instant());
    List<PartitionDefinition> missing = schedule.missingFrom(table.table().partitions());
    if (!missing.isEmpty()) {
      committer.commit(new Entry.Change(tableId, new TableChange.AddPartitions(missing)));
    }
    Partitions all = Committer.present(committer.catalog(), tableId).table().partitions();
    List<Long> expired = schedule.expiredOf(all).stream().map(Partition::id).toList();
    if (!expired.isEmpty()) {
      committer.commit(new Entry.Change(tableId, new TableChange.DropPartitions(expired, false)));
    }
  }

  void expire() {
    if (committer.catalog().hasExpired(clock.instant())) {
      committer.commit(new Entry.Expire());
    }
  }
}
