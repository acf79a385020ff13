package dev.sheaf.planner.plan;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.Password;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.syntax.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A statement whose names are resolved and whose types are checked. Databases and tables that
/// exist are named as they were created. The catalog may change before it runs, so whoever commits
/// it checks again for what must and must not exist.
public sealed interface BoundStatement {
  /// The columns of the result, or none if the statement returns no rows.
  default List<Field> fields() {
    return List.of();
  }

  /// Anything that returns rows and changes nothing: SELECT, SHOW, DESCRIBE and plain EXPLAIN.
  record Query(QueryPlan plan) implements BoundStatement {
    @Override
    public List<Field> fields() {
      return plan.fields();
    }
  }

  /// Runs a query, throws its rows away, and returns the lines of its plan, one in each row.
  record ExplainAnalyze(QueryPlan plan) implements BoundStatement {
    public static final List<Field> FIELDS =
        List.of(new Field("Explain String", DataType.VARCHAR, true));

    @Override
    public List<Field> fields() {
      return FIELDS;
    }
  }

  /// Writes rows, which are already cast and checked. They have the table's columns, in order, and
  /// if its keys are unique, then whether the row deletes its key. An AUTO_INCREMENT column is NULL
  /// where it needs a number.
  ///
  /// @param partitions the only ones that it may write to; none for no such limit
  /// @param label what makes it commit at most once, or empty
  record Write(
      Table table, QueryPlan rows, WriteKind kind, List<Partition> partitions, String label)
      implements BoundStatement {}

  /// Writes a query's rows to the file that its options describe.
  record Export(Map<String, String> options, QueryPlan rows) implements BoundStatement {}

  /// Deletes every row of the partitions.
  ///
  /// @param counts whether it stands for a DELETE, which says how many that were
  record Truncate(Table table, List<Partition> partitions, boolean counts)
      implements BoundStatement {}

  /// Creates a table and fills it, as one change.
  ///
  /// @param partitions those that it starts with; an unpartitioned table has one
  /// @param rows as in [Write], or null for an empty table
  record CreateTable(
      String database,
      TableDefinition definition,
      List<PartitionDefinition> partitions,
      boolean ifNotExists,
      @Nullable QueryPlan rows)
      implements BoundStatement {}

  /// With `ifExists`, the database need not exist either.
  record DropTable(String database, String name, boolean ifExists, boolean force)
      implements BoundStatement {}

  /// Gives a table another definition, with the same name, key and partitioning.
  record Redefine(Table table, TableDefinition definition) implements BoundStatement {}

  /// `followers` are its synchronous views, as they are to be.
  record RenameTable(Table table, String name, List<View> followers) implements BoundStatement {}

  record SwapTables(Table table, Table other) implements BoundStatement {}

  record AddPartitions(Table table, List<PartitionDefinition> partitions)
      implements BoundStatement {}

  record DropPartitions(Table table, List<Partition> partitions, boolean force)
      implements BoundStatement {}

  /// Begins to drain some nodes, or stops.
  ///
  /// @param nodes each by its id, or as `HOST:PORT`
  record Decommission(List<String> nodes, boolean isCancelled) implements BoundStatement {}

  record CreateUser(String name, Password password, List<String> roles, boolean ifNotExists)
      implements BoundStatement {}

  record SetPassword(String user, Password password) implements BoundStatement {}

  /// With `isLenient`, what it creates may exist, and what it drops need not.
  record Administer(AccessChange change, boolean isLenient) implements BoundStatement {}

  record Kill(long id) implements BoundStatement {}

  /// Of a database or a table.
  record Backup(Securable source, Address folder) implements BoundStatement {}

  /// Brings back a database or a table.
  ///
  /// @param backup its number in the folder, or 0 for the latest that has the source
  record Restore(Securable source, Securable target, Address folder, long backup)
      implements BoundStatement {}

  /// One with nothing to do, such as a DROP … IF EXISTS of what the user cannot see.
  record Nothing() implements BoundStatement {}

  record RecoverDatabase(String name) implements BoundStatement {}

  record RecoverTable(String database, String name) implements BoundStatement {}

  record RecoverPartition(Table table, String name) implements BoundStatement {}

  /// A new materialized view is also built.
  record CreateView(View view, Statement.IfPresent ifPresent) implements BoundStatement {}

  record RefreshView(View view, boolean force) implements BoundStatement {}

  /// With `ifExists`, the database need not exist either.
  record DropView(String database, String name, boolean ifExists) implements BoundStatement {}

  /// Has nothing to do, since statistics are gathered as rows are written.
  record Analyze(Table table) implements BoundStatement {}

  record CreateDatabase(String name, boolean ifNotExists) implements BoundStatement {}

  record DropDatabase(String name, boolean ifExists, boolean force) implements BoundStatement {}

  /// `catalog` is empty for Sheaf's own, and `database` if there is to be no current one.
  record Use(String catalog, String database) implements BoundStatement {}

  record CreateCatalog(CatalogDefinition catalog, boolean ifNotExists) implements BoundStatement {}

  /// Flushes the partitions, and merges each tablet's rowsets: all, or all but a larger first one.
  record Compact(Table table, List<Partition> partitions, boolean cumulative)
      implements BoundStatement {}

  /// Replaces the session's settings.
  record ChangeSettings(Settings settings) implements BoundStatement {}
}
