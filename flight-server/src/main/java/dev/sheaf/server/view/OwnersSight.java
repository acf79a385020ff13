package dev.sheaf.server.view;

import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Catalog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The catalog in which a materialized view's query is bound. It notes what was asked of it, in a
/// form that keeps no version of the catalog alive.
record OwnersSight(
    Catalog catalog,
    Rights rights,
    List<Materialization.Source> sources,
    List<Predicate<Catalog>> answers)
    implements CatalogView {
  @Override
  public CatalogView seenBy(long ownerId) {
    return new OwnersSight(catalog, catalog.rightsOf(ownerId), sources, answers);
  }

  @Override
  public List<String> databaseNames() {
    return Stream.concat(
            ask(Catalog::databaseNames).stream().filter(name -> rights.sees(Securable.of(name))),
            Stream.of(INFORMATION_SCHEMA))
        .toList();
  }

  /// They serve only to suggest names.
  @Override
  public List<String> tableNames(String database) {
    return List.of();
  }

  @Override
  public Optional<Table> table(String database, String name) {
    var _ =
        ask(
            version ->
                version
                    .table(database, name)
                    .map(table -> List.of(table.id(), table.definition())));
    return catalog.table(database, name).filter(table -> rights.sees(Securable.of(table)));
  }

  @Override
  public Optional<View> view(String database, String name) {
    return ask(version -> version.view(database, name))
        .filter(view -> rights.sees(Securable.of(view)));
  }

  @Override
  public List<CatalogDefinition> externalCatalogs() {
    return catalog.access().catalogsSeenWith(rights);
  }

  @Override
  public ExternalCatalog connect(CatalogDefinition external) {
    return new RememberedSources(
        sources.stream()
            .filter(source -> Names.same(source.name().catalog(), external.name()))
            .toList());
  }

  @Override
  public Table asOf(Table table, Instant time) {
    throw ViewShape.refusal("read the past");
  }

  @Override
  public ExternalTable report(Report report) {
    throw ViewShape.refusal("read system tables");
  }

  private <T> T ask(Function<Catalog, T> question) {
    T answer = question.apply(catalog);
    answers.add(later -> answer.equals(question.apply(later)));
    return answer;
  }
}
