package dev.sheaf.server.information;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/// Counts over every tablet of every table.
public record Census(long bytes, long tablets, long mostRowsets, long ok, long cloning, long dead) {
  public static Census of(Catalog catalog, NodeFacts facts) {
    Surroundings here = new Surroundings(catalog, Rights.OF_ROOT, Settings.DEFAULT, facts, catalog);
    Reports reports = new Reports(here);
    ClusterReports cluster = new ClusterReports(here);
    List<TableState> tables =
        Stream.concat(catalog.namedTables(), catalog.storageTables()).toList();
    IntSummaryStatistics rowsets = new IntSummaryStatistics();
    Multiset<ClusterReports.Status> replicas = EnumMultiset.create(ClusterReports.Status.class);
    for (TableState table : tables) {
      table
          .visiblePartitions()
          .flatMap(partition -> reports.tabletsOf(table, partition))
          .forEach(
              tablet -> {
                rowsets.accept(tablet.rowsets().size());
                cluster.replicasOf(tablet).forEach(replica -> replicas.add(replica.status()));
              });
    }
    return new Census(
        tables.stream().mapToLong(TableState::bytes).sum(),
        rowsets.getCount(),
        Math.max(0, rowsets.getMax()),
        replicas.count(ClusterReports.Status.OK),
        replicas.count(ClusterReports.Status.CLONING),
        replicas.count(ClusterReports.Status.DEAD));
  }
}
