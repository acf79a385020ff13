package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.Distribution;
import dev.sheaf.planner.catalog.IndexDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.syntax.Alteration;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.TableClauses;
import java.util.List;

/// Binds ALTER TABLE, and the statements that are other spellings of it.
record AlterBinder(Environment environment, Table table) {
  BoundStatement bind(List<Alteration> alterations) {
    return switch (alterations.getFirst()) {
      case Alteration.Redefinition _ -> {
        TableDefinition definition = table.definition();
        for (Alteration alteration : alterations) {
          definition = apply((Alteration.Redefinition) alteration, definition);
        }
        new SynchronousViews(environment, table).requireColumnsIn(definition);
        yield new BoundStatement.Redefine(
            table, TableChecks.checked(definition, environment.context().now()));
      }
      case Alteration.Rename(Name to) ->
          new BoundStatement.RenameTable(
              table,
              CatalogNames.checked(to.text(), "table"),
              new SynchronousViews(environment, table).afterRenaming(to.text()));
      case Alteration.AddRollup add -> new SynchronousViews(environment, table).addRollup(add);
      case Alteration.DropRollup(Name name, boolean ifExists) ->
          new SynchronousViews(environment, table).drop(name, ifExists);
      case Alteration.Swap(Name other) ->
          new BoundStatement.SwapTables(
              table,
              environment
                  .catalog()
                  .table(List.of(new Name(table.database(), null, other.location()), other)));
      case Alteration.AddPartitions add -> addPartitions(add);
      case Alteration.DropPartitions(List<Name> names, boolean ifExists, boolean force) -> {
        requirePartitioned(names.getFirst().location());
        List<Name> present =
            names.stream()
                .filter(name -> !ifExists || table.partitions().named(name.text()).isPresent())
                .toList();
        yield new BoundStatement.DropPartitions(
            table, present.isEmpty() ? List.of() : CatalogNames.partitions(table, present), force);
      }
      case Alteration.Compact(boolean cumulative, List<Name> partitions) ->
          new BoundStatement.Compact(table, CatalogNames.partitions(table, partitions), cumulative);
    };
  }

  private TableDefinition apply(Alteration.Redefinition alteration, TableDefinition old) {
    ColumnChanges changes = new ColumnChanges(environment, old);
    TableColumns columns = new TableColumns(old);
    return switch (alteration) {
      case Alteration.AddColumn add -> changes.add(add.column(), add.place());
      case Alteration.ModifyColumn modify -> changes.modify(modify.column(), modify.place());
      case Alteration.DropColumn(Name name) -> changes.drop(name);
      case Alteration.RenameColumn(Name from, Name to) -> changes.rename(from, to);
      case Alteration.AddIndex(TableClauses.Index index, boolean ifNotExists) ->
          ifNotExists && hasIndex(old, index.name())
              ? old
              : old.with(draft -> TableBinder.addIndex(index, columns, draft.indexes));
      case Alteration.DropIndex(Name name, boolean ifExists) -> {
        if (!ifExists && !hasIndex(old, name)) {
          String advice =
              Names.suggest(name.text(), Lists.transform(old.indexes(), IndexDefinition::name));
          throw name.location()
              .error(ErrorCode.NOT_FOUND, "There is no index %s%s", name.text(), advice);
        }
        yield old.with(draft -> draft.indexes.removeIf(index -> name.is(index.name())));
      }
      case Alteration.SetProperties(List<TableClauses.Property> properties) ->
          TableProperties.apply(properties, old, /* isNew= */ false);
      case Alteration.SetComment(String comment) -> old.with(draft -> draft.comment = comment);
      case Alteration.OrderBy(List<Name> names) ->
          old.with(draft -> draft.sortColumnIds = columns.keyIds(names));
      case Alteration.Distribute(TableClauses.Bucketing bucketing) ->
          old.with(draft -> draft.distribution = TableBinder.distribution(bucketing, columns));
    };
  }

  private BoundStatement addPartitions(Alteration.AddPartitions add) {
    TableDefinition definition = table.definition();
    Location location = add.partitions().location();
    requirePartitioned(location);
    if (definition.partitioning() instanceof PartitionScheme.ByTime) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT,
          "The partitions of table %s are made as rows arrive",
          definition.name());
    }
    Distribution own = TableBinder.distribution(add.bucketing(), new TableColumns(definition));
    if (add.bucketing() != null && !own.columnIds().equals(definition.distribution().columnIds())) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT,
          "A partition may have its own number of buckets, but not its own bucket columns");
    }
    List<PartitionDefinition> added =
        new PartitionBinder(environment, definition)
            .added(add.partitions(), table.partitions(), own.buckets(), add.ifNotExists());
    return new BoundStatement.AddPartitions(table, added);
  }

  private void requirePartitioned(Location location) {
    if (table.definition().partitioning() instanceof PartitionScheme.Single) {
      throw location.error(
          ErrorCode.INVALID_STATEMENT, "Table %s is not partitioned", table.definition().name());
    }
  }

  private static boolean hasIndex(TableDefinition definition, Name name) {
    return definition.indexes().stream().anyMatch(index -> name.is(index.name()));
  }
}
