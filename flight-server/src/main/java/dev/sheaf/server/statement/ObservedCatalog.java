package dev.sheaf.server.statement;

import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Locations;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.Reports;
import dev.sheaf.server.information.Surroundings;
import dev.sheaf.server.upkeep.Archive;
import java.time.Instant;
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
  private final Surroundings here;
  private final Archive archive;
  private final Instant now;

  ObservedCatalog(Surroundings here, Archive archive, Instant now) {
    this.catalog = here.catalog();
    this.here = here;
    this.archive = archive;
    this.now = now;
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
    return InformationSchema.table(name, here);
  }

  /// Not remembered: no answer rests on it.
  @Override
  public Optional<TableStatistics> statistics(Table table) {
    return catalog
        .tableState(table.id())
        .filter(_ -> table.asOf() == null)
        .map(TableState::statistics);
  }

  /// A plan that reads by bucket holds only while no row has strayed.
  @Override
  public Optional<Locations> locations() {
    if (catalog.cluster().members().size() < 2) {
      return Optional.empty();
    }
    var _ = ask(Catalog::index);
    return Optional.of(
        new TabletLocations(
            catalog, here.node(), here.nodes()::isUp, table -> archive.stateOf(catalog, table)));
  }

  @Override
  public Table asOf(Table table, Instant time) {
    var _ = ask(Catalog::index);
    TableState past = archive.stateAt(catalog, table.id(), time);
    Instant horizon = now.minus(table.definition().options().history());
    if (time.isBefore(horizon)) {
      throw Archive.tooEarly(table, horizon);
    }
    TableDefinition named = past.definition().with(draft -> draft.name = table.definition().name());
    return new Table(table.id(), table.database(), named, past.table().partitions(), time);
  }

  @Override
  public ExternalTable report(Report report) {
    var _ = ask(Catalog::index);
    return new Reports(here).of(report);
  }

  private <T> T ask(Function<Catalog, T> question) {
    T answer = question.apply(catalog);
    answers.add(later -> answer.equals(question.apply(later)));
    return answer;
  }
}
