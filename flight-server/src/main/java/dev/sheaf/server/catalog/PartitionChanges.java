package dev.sheaf.server.catalog;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Partitions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/// Adds, drops and recovers a table's partitions, and gives them other buckets.
record PartitionChanges(TableDraft table, TableState before) {
  /// A new partition is expected to grow as large as the largest of the last few.
  private static final int RECENT = 3;

  void add(List<PartitionDefinition> definitions) throws Refusal {
    Partitions taken = before.writablePartitions();
    long expectedBytes = expectedBytes();
    requireTablets(definitions.stream().mapToLong(each -> bucketsOf(each, expectedBytes)).sum());
    for (PartitionDefinition definition : definitions) {
      requireRoom(definition, taken);
      create(definition, expectedBytes);
    }
    table.showOrHide();
  }

  void addHidden(List<PartitionDefinition> definitions) throws Refusal {
    long expectedBytes = expectedBytes();
    requireTablets(
        definitions.stream()
            .filter(this::isNew)
            .mapToLong(each -> bucketsOf(each, expectedBytes))
            .sum());
    for (PartitionDefinition definition : definitions) {
      if (isNew(definition)) {
        table.hidden = table.hidden.plus(definition.keys(), create(definition, expectedBytes));
      }
    }
  }

  void drop(List<Long> ids, boolean force) throws Refusal {
    for (long id : ids) {
      if (!table.has(id) || (!force && table.dropped.containsKey(id))) {
        throw Refusal.conflict("A partition of table " + table.name() + " was dropped meanwhile");
      }
      if (force) {
        table.remove(id);
      } else {
        table.dropped = table.dropped.plus(id, table.time());
      }
    }
    table.showOrHide();
  }

  void recover(String name) throws Refusal {
    Partition partition =
        table.dropped.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(entry -> table.partition(entry.getKey()).partition())
            .filter(each -> Names.same(each.name(), name))
            .reduce((_, later) -> later)
            .orElseThrow(() -> Refusal.notInBin("partition " + name + " of table " + table.name()));
    requireRoom(partition.definition(), before.writablePartitions());
    if (!table.definition.uniqueIndexes().isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID_STATEMENT,
          "The partition's rows may repeat others; drop the unique indexes of table "
              + table.name()
              + " first, and create them again afterwards");
    }
    table.dropped = table.dropped.minus(partition.id());
    table.showOrHide();
  }

  /// Gives each partition the buckets of the new distribution, and makes all its rows strays.
  void redistribute() throws Refusal {
    requireTablets(
        table.partitions().stream()
            .mapToLong(
                old ->
                    table.definition.distribution().bucketsFor(old.bytes())
                        - old.partition().buckets())
            .sum());
    for (PartitionState old : table.partitions()) {
      int buckets = table.definition.distribution().bucketsFor(old.bytes());
      Partition partition =
          new Partition(old.id(), old.partition().definition().withBuckets(buckets));
      List<Rowset> strays =
          old.rowsets().sorted(Comparator.comparingLong(Rowset::firstVersion)).toList();
      table.put(
          new PartitionState(
              partition,
              old.version(),
              old.revision() + 1,
              old.changedAt(),
              old.rows(),
              table.takeIds(buckets + 1),
              PartitionState.emptyTablets(partition).with(0, strays)));
      if (old.partition().equals(table.hidden.get(partition.keys()))) {
        table.hidden = table.hidden.plus(partition.keys(), partition);
      }
    }
    table.showOrHide();
  }

  private Partition create(PartitionDefinition definition, long expectedBytes) throws Refusal {
    if (table.partitionCount() >= Partitions.MAX_COUNT) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "Table %s would have more than %s partitions; partition it more coarsely"
              .formatted(table.name(), Partitions.MAX_COUNT));
    }
    int buckets = bucketsOf(definition, expectedBytes);
    Partition partition = new Partition(table.takeIds(1), definition.withBuckets(buckets));
    table.put(
        new PartitionState(
            partition,
            1,
            0,
            table.time(),
            0,
            table.takeIds(buckets + 1),
            PartitionState.emptyTablets(partition)));
    return partition;
  }

  private boolean isNew(PartitionDefinition definition) {
    return !table.hidden.containsKey(definition.keys())
        && before.table().partitions().find(definition.keys().first()).isEmpty();
  }

  private int bucketsOf(PartitionDefinition definition, long expectedBytes) {
    return definition.buckets() > 0
        ? definition.buckets()
        : table.definition.distribution().bucketsFor(expectedBytes);
  }

  /// Before any of them is made.
  private void requireTablets(long more) throws Refusal {
    long had =
        before.partitions().values().stream().mapToLong(each -> each.partition().buckets()).sum();
    if (had + more > Partitions.MAX_TABLETS) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "Table %s would have more than %d tablets; give it fewer buckets or partitions"
              .formatted(table.name(), Partitions.MAX_TABLETS));
    }
  }

  private long expectedBytes() {
    return before.table().partitions().list().reversed().stream()
        .map(partition -> before.partition(partition.id()))
        .filter(state -> state.rows() > 0)
        .limit(RECENT)
        .mapToLong(PartitionState::bytes)
        .max()
        .orElse(0);
  }

  private void requireRoom(PartitionDefinition definition, Partitions taken) throws Refusal {
    Partition other = taken.clashWith(definition).orElse(null);
    if (other != null && Names.same(other.name(), definition.name())) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "Table %s already has a partition %s".formatted(table.name(), other.name()));
    }
    if (other != null) {
      throw new Refusal(
          ErrorCode.INVALID_STATEMENT,
          "Partitions %s and %s overlap".formatted(other.name(), definition.name()));
    }
  }
}
