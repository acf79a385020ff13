package dev.sheaf.server.statement;

import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.Surroundings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/// The catalog as a session sees it. It remembers what was asked of it, and so can tell whether a
/// plan that was made from it holds for a later version.
final class ObservedCatalog implements CatalogView {
  private final List<Predicate<Catalog>> answers = new ArrayList<>();
  private final Catalog catalog;
  private final Settings settings;

  ObservedCatalog(Catalog catalog, Settings settings) {
    this.catalog = catalog;
    this.settings = settings;
  }

  boolean agreesWith(Catalog later) {
    for (Predicate<Catalog> answer : answers) {
      if (!answer.test(later)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public List<String> databaseNames() {
    var _ = ask(Catalog::databaseNames);
    return InformationSchema.databaseNames(catalog);
  }

  @Override
  public List<String> tableNames(String database) {
    return InformationSchema.is(database)
        ? InformationSchema.tableNames()
        : ask(version -> version.tableNames(database));
  }

  @Override
  public Optional<Table> table(String database, String name) {
    return ask(version -> version.table(database, name));
  }

  @Override
  public List<String> viewNames(String database) {
    return ask(version -> version.viewNames(database));
  }

  @Override
  public Optional<View> view(String database, String name) {
    return ask(version -> version.view(database, name));
  }

  @Override
  public Optional<ExternalTable> systemTable(String database, String name) {
    if (!InformationSchema.is(database)) {
      return Optional.empty();
    }
    var _ = ask(Catalog::index);
    return InformationSchema.table(name, new Surroundings(catalog, settings));
  }

  /// Not remembered: no answer rests on it.
  @Override
  public Optional<TableStatistics> statistics(Table table) {
    return catalog.tableState(table.id()).map(TableState::statistics);
  }

  @Override
  public PartitionStatistics statistics(Table table, Partition partition) {
    return ask(version -> version.statistics(table, partition));
  }

  private <T> T ask(Function<Catalog, T> question) {
    T answer = question.apply(catalog);
    answers.add(later -> answer.equals(question.apply(later)));
    return answer;
  }
}
