package dev.sheaf.server.statement;

import com.google.common.collect.Lists;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.server.information.Listing;
import java.util.List;
import java.util.stream.Stream;

/// What a user sees of the external catalogs, for clients that list them without SQL.
public record ExternalListings(CatalogView sight) {
  public List<String> catalogs() {
    return Lists.transform(sight.externalCatalogs(), CatalogDefinition::name);
  }

  /// In order, or none if there is no such catalog.
  public List<String> databases(String catalog) {
    return find(catalog)
        .flatMap(found -> sight.connect(found).databaseNames().stream())
        .filter(name -> sight.rights().sees(Securable.of(name).in(catalog)))
        .sorted()
        .toList();
  }

  public List<Listing> tables(String catalog, String database) {
    return find(catalog)
        .flatMap(
            found ->
                sight.connect(found).tableNames(database).stream()
                    .sorted()
                    .map(name -> Securable.of(database, name).in(found.name()))
                    .filter(sight.rights()::sees)
                    .<Listing>map(name -> new Listing.OfExternal(name, () -> fields(found, name))))
        .toList();
  }

  private List<Field> fields(CatalogDefinition catalog, Securable name) {
    return sight
        .connect(catalog)
        .table(name.database(), name.relation(), ExternalCatalog.Moment.PRESENT)
        .stream()
        .flatMap(table -> table.fields().stream())
        .filter(field -> sight.rights().sees(name.withColumn(field.name())))
        .toList();
  }

  private Stream<CatalogDefinition> find(String catalog) {
    return sight.externalCatalogs().stream().filter(each -> Names.same(each.name(), catalog));
  }
}
