package dev.sheaf.server.statement;

import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.server.catalog.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/// A view of the catalog that remembers what was asked of it, and so can tell whether a plan that
/// was made from it holds for a later version.
final class ObservedCatalog implements CatalogView {
  private final List<Predicate<Catalog>> answers = new ArrayList<>();
  private final Catalog catalog;

  ObservedCatalog(Catalog catalog) {
    this.catalog = catalog;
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
    return ask(Catalog::databaseNames);
  }

  @Override
  public List<String> tableNames(String database) {
    return ask(version -> version.tableNames(database));
  }

  @Override
  public Optional<Table> table(String database, String name) {
    return ask(version -> version.table(database, name));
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
