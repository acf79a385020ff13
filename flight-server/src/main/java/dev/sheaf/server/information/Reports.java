package dev.sheaf.server.information;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.explain.TableText;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Database;
import dev.sheaf.server.catalog.Dropped;
import dev.sheaf.server.catalog.PartitionState;
import dev.sheaf.server.catalog.Quota;
import dev.sheaf.server.catalog.Rowset;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.catalog.TabletId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Answers the SHOW statements about how tables are stored, with the peers' names for columns.
public record Reports(Surroundings here) {
  /// With a tablet's id after it, what the HTTP port lists that tablet's rowsets for.
  public static final String COMPACTION_STATUS = "/api/compaction/show";

  private static final int GRAPH_WIDTH = 40;

  /// A tablet, or a partition's strays.
  record Tablet(Database database, TableState table, PartitionState partition, int bucket) {
    long id() {
      return partition.numberOf(bucket);
    }

    List<Rowset> rowsets() {
      return partition.rowsets(bucket);
    }

    long rows() {
      return rowsets().stream().mapToLong(Rowset::liveRows).sum();
    }

    long bytes() {
      return rowsets().stream().mapToLong(Rowset::bytes).sum();
    }

    String command(String rest) {
      return "SHOW PROC '/dbs/%d/%d/partitions/%d/%d/%d%s';"
          .formatted(database.id(), table.id(), partition.id(), table.id(), id(), rest);
    }
  }

  private record Bucket(int number, long tablets, long rows, long bytes) {
    Bucket plus(Bucket other) {
      return new Bucket(number, tablets + other.tablets, rows + other.rows, bytes + other.bytes);
    }
  }

  private record Size(
      String name, @Nullable Long bytes, @Nullable Long replicas, @Nullable Long rows) {}

  private record InBin(
      String type,
      String name,
      long databaseId,
      @Nullable Long tableId,
      @Nullable Long partitionId,
      Instant time,
      long bytes) {}

  public ExternalTable of(Report report) {
    Catalog catalog = here.catalog();
    return switch (report) {
      case Report.OfPartitions(Table of) -> partitions(state(of)).in(here);
      case Report.OfTablets(Table of, List<Partition> partitions) ->
          tablets(tabletsOf(of, partitions)).in(here);
      case Report.OfReplicas(Table of, List<Partition> partitions) ->
          new ClusterReports(here).status(tabletsOf(of, partitions)).in(here);
      case Report.OfDistribution(Table of, List<Partition> partitions) ->
          new ClusterReports(here).distribution(tabletsOf(of, partitions)).in(here);
      case Report.OfSkew(Table of, List<Partition> partitions) ->
          skew(tabletsOf(of, partitions)).in(here);
      case Report.OfAdvice(Table of, Predicate<String> isValid) ->
          new QueryReports(here).advice(state(of), isValid).in(here);
      case Report.OfQueries _ -> new QueryReports(here).queries().in(here);
      case Report.OfProfile(String id) -> new QueryReports(here).profile(id).in(here);
      case Report.OfBackends _ -> new ClusterReports(here).backends().in(here);
      case Report.OfFrontends _ -> new ClusterReports(here).frontends().in(here);
      case Report.OfTablet(long id) -> tablet(id).in(here);
      case Report.OfPath(String path) -> new ProcTree(this).at(path).in(here);
      case Report.OfDatabaseSize(String name) -> sizes(catalog.database(name)).in(here);
      case Report.OfTableSize(Table of) ->
          sizes(List.of(sizeOf(of.definition().name(), List.of(state(of)))), true).in(here);
      case Report.OfGrants(String account) -> new AccessReports(here).grants(account).in(here);
      case Report.OfAccounts(boolean ofRoles) -> new AccessReports(here).accounts(ofRoles).in(here);
      case Report.OfWorkloadGroups _ -> new AccessReports(here).groups().in(here);
      case Report.OfProcesses _ -> AccessReports.processes().in(here);
      case Report.OfBackups(Address folder) -> backups(folder).in(here);
      case Report.OfMaterializedViews(String database) -> ViewReport.of(database).in(here);
      case Report.OfRecycleBin _ -> recycleBin().in(here);
      case Report.OfLoads(String database) -> LoadTables.loads(database).in(here);
      case Report.OfRejectedRows(String load) -> LoadTables.rejectedRows(load, here);
    };
  }

  static <T> SystemTable<T> listing(String name, List<T> things) {
    return new SystemTable<>(name, _ -> things.stream());
  }

  SystemTable<?> partitions(TableState state) {
    TableDefinition table = state.definition();
    return listing("partitions", state.visiblePartitions().toList())
        .number("PartitionId", PartitionState::id)
        .text("PartitionName", each -> each.partition().name())
        .number("VisibleVersion", PartitionState::version)
        .time("VisibleVersionTime", PartitionState::changedAt)
        .constant("State", "NORMAL")
        .constant("PartitionKey", table.namesOf(table.partitioning().columnIds()))
        .text("Range", each -> TableText.keys(table, each.partition().keys()))
        .constant("DistributionKey", table.namesOf(table.distribution().columnIds()))
        .number("Buckets", each -> each.partition().buckets())
        .number("ReplicationNum", _ -> table.options().replicas())
        .number("DataSize", PartitionState::bytes)
        .number("RowCount", PartitionState::rows);
  }

  /// A row for each replica, which has its tablet's id.
  SystemTable<?> tablets(List<Tablet> tablets) {
    return listing(
            "tablets", tablets.stream().flatMap(new ClusterReports(here)::replicasOf).toList())
        .number("TabletId", each -> each.tablet().id())
        .number("ReplicaId", each -> each.tablet().id())
        .text("BackendId", each -> String.valueOf(each.node()))
        .text("PartitionName", each -> each.tablet().partition.partition().name())
        .number(
            "Bucket",
            each ->
                each.tablet().bucket == TabletId.STRAYS
                    ? null
                    : Integer.valueOf(each.tablet().bucket))
        .number("Version", each -> each.tablet().partition.version())
        .number("DataSize", each -> each.tablet().bytes())
        .number("RowCount", each -> each.tablet().rows())
        .text(
            "State",
            each -> each.status() == ClusterReports.Status.OK ? "NORMAL" : each.status().name())
        .number("VersionCount", each -> each.tablet().rowsets().size())
        .text(
            "CompactionStatus",
            each ->
                here.facts().httpUrl().get()
                    + COMPACTION_STATUS
                    + "?tablet_id="
                    + each.tablet().id())
        .text("DetailCmd", each -> each.tablet().command("/" + each.tablet().id()));
  }

  private List<Tablet> tabletsOf(Table table, List<Partition> partitions) {
    return partitions.stream()
        .flatMap(each -> tabletsOf(state(table), state(table).partition(each.id())))
        .toList();
  }

  /// A row for each bucket number, summed over the partitions. Strays are left out.
  private static SystemTable<?> skew(List<Tablet> tablets) {
    SortedMap<Integer, Bucket> buckets = new TreeMap<>();
    for (Tablet tablet : tablets) {
      if (tablet.bucket != TabletId.STRAYS) {
        buckets.merge(
            tablet.bucket,
            new Bucket(tablet.bucket, 1, tablet.rows(), tablet.bytes()),
            Bucket::plus);
      }
    }
    double rows = (double) Math.max(1, buckets.values().stream().mapToLong(Bucket::rows).sum());
    double most =
        (double) Math.max(1, buckets.values().stream().mapToLong(Bucket::rows).max().orElse(0));
    return listing("skew", List.copyOf(buckets.values()))
        .number("BucketIdx", Bucket::number)
        .number("Tablets", Bucket::tablets)
        .number("RowCount", Bucket::rows)
        .number("DataSize", Bucket::bytes)
        .real("Percent", each -> ClusterReports.percent(each.rows, rows))
        .text("Graph", each -> ">".repeat((int) Math.ceil(GRAPH_WIDTH * (each.rows / most))));
  }

  /// The strays only while there are any.
  Stream<Tablet> tabletsOf(TableState table, PartitionState partition) {
    Database database = here.catalog().database(table.table().database()).orElseThrow();
    return partition.tabletIds().stream()
        .filter(id -> !id.isStrays() || !partition.rowsets(id.bucket()).isEmpty())
        .map(id -> new Tablet(database, table, partition, id.bucket()));
  }

  private SystemTable<?> tablet(long id) {
    Tablet found =
        here.tables()
            .flatMap(
                table ->
                    table
                        .visiblePartitions()
                        .filter(
                            each ->
                                each.firstTabletId() <= id
                                    && id <= each.numberOf(each.partition().buckets() - 1))
                        .flatMap(each -> tabletsOf(table, each)))
            .filter(tablet -> tablet.id() == id)
            .findFirst()
            .orElseThrow(() -> new SheafException(ErrorCode.NOT_FOUND, "There is no tablet " + id));
    return listing("tablet", List.of(found))
        .text("DbName", each -> each.database.name())
        .text("TableName", each -> each.table.definition().name())
        .text("PartitionName", each -> each.partition.partition().name())
        .text("IndexName", each -> each.table.definition().name())
        .number("DbId", each -> each.database.id())
        .number("TableId", each -> each.table.id())
        .number("PartitionId", each -> each.partition.id())
        .number("IndexId", each -> each.table.id())
        .constant("IsSync", "true")
        .text("DetailCmd", each -> each.command(""));
  }

  private SystemTable<?> sizes(Optional<Database> database) {
    List<TableState> tables =
        database.stream()
            .flatMap(here.catalog()::tablesOf)
            .filter(table -> !table.isOutline())
            .toList();
    List<Size> rows = new ArrayList<>();
    tables.forEach(table -> rows.add(sizeOf(table.definition().name(), List.of(table))));
    rows.add(sizeOf("Total", tables));
    database
        .filter(
            each ->
                !each.quota().equals(Quota.NONE)
                    && here.rights().holds(Privilege.SELECT, Securable.of(each.name())))
        .ifPresent(
            each -> {
              rows.add(leftOf("Quota", each.quota(), new Quota(0, 0)));
              rows.add(leftOf("Left", each.quota(), Quota.usedBy(each, here.catalog())));
            });
    return sizes(rows, false);
  }

  private static SystemTable<?> sizes(List<Size> rows, boolean ofOneTable) {
    SystemTable<Size> named = listing("data", rows).text("TableName", Size::name);
    return (ofOneTable ? named.text("IndexName", Size::name) : named)
        .number("Size", Size::bytes)
        .number("ReplicaCount", Size::replicas)
        .number("RowCount", Size::rows);
  }

  private Size sizeOf(String name, List<TableState> tables) {
    return new Size(
        name,
        bytesOf(tables.stream()),
        tables.stream().mapToLong(this::replicaCount).sum(),
        tables.stream().mapToLong(TableState::rows).sum());
  }

  private static Size leftOf(String name, Quota quota, Quota used) {
    return new Size(
        name, left(quota.bytes(), used.bytes()), left(quota.replicas(), used.replicas()), null);
  }

  private static @Nullable Long left(long most, long used) {
    return most == Long.MAX_VALUE ? null : Long.valueOf(Math.max(0, most - used));
  }

  private long replicaCount(TableState table) {
    return here.catalog().cluster().replicasPerTablet(table)
        * table.visiblePartitions().mapToLong(each -> each.partition().buckets()).sum();
  }

  private SystemTable<?> backups(Address folder) {
    return listing("backups", List.copyOf(here.facts().backups().apply(folder).entrySet()))
        .number("Backup", Map.Entry::getKey)
        .time("Time", each -> each.getValue().time())
        .text("DbName", each -> each.getValue().database())
        .text(
            "TableName",
            each ->
                each.getValue().isWhole()
                    ? null
                    : each.getValue().tables().getFirst().definition().name())
        .number("RowCount", each -> each.getValue().rows())
        .number("DataSize", each -> bytesOf(each.getValue().tables().stream()));
  }

  private SystemTable<?> recycleBin() {
    Catalog catalog = here.catalog();
    List<InBin> rows = new ArrayList<>();
    for (Dropped dropped : catalog.dropped().values()) {
      rows.add(
          switch (dropped) {
            case Dropped.OfDatabase(Database database, Instant time) ->
                new InBin(
                    "Database",
                    database.name(),
                    database.id(),
                    null,
                    null,
                    time,
                    bytesOf(catalog.tablesOf(database)));
            case Dropped.OfTable(long databaseId, long tableId, Instant time, _, _) -> {
              TableState table = catalog.tableState(tableId).orElseThrow();
              yield new InBin(
                  "Table",
                  table.definition().name(),
                  databaseId,
                  tableId,
                  null,
                  time,
                  bytesOf(Stream.of(table)));
            }
          });
    }
    for (Database database : catalog.databases().values()) {
      for (TableState table : catalog.tablesOf(database).toList()) {
        table
            .dropped()
            .forEach(
                (id, time) -> {
                  PartitionState partition = table.partition(id);
                  rows.add(
                      new InBin(
                          "Partition",
                          partition.partition().name(),
                          database.id(),
                          table.id(),
                          id,
                          time,
                          partition.bytes()));
                });
      }
    }
    return listing("recycle bin", rows)
        .text("Type", InBin::type)
        .text("Name", InBin::name)
        .number("DbId", InBin::databaseId)
        .number("TableId", InBin::tableId)
        .number("PartitionId", InBin::partitionId)
        .time("DropTime", InBin::time)
        .number("DataSize", InBin::bytes);
  }

  private static long bytesOf(Stream<TableState> tables) {
    return tables.flatMap(TableState::visiblePartitions).mapToLong(PartitionState::bytes).sum();
  }

  private TableState state(Table table) {
    return here.catalog().tableState(table.id()).orElseThrow();
  }
}
